// Draws pages that are already laid out, in millimetres. They come as data, so no word is ever read as markup.
#let job = json(bytes(sys.inputs.job))
#let at(x, y, body) = place(top + left, dx: (x + job.bleed) * 1mm, dy: (y + job.bleed) * 1mm, body)
#let paint(colour) = if colour == "" { none } else { rgb(colour) }
#let styled(style, body) = text(
  font: (style.font, "Libertinus Serif"), weight: style.weight, style: if style.italic { "italic" } else { "normal" },
  size: style.size * 1mm, tracking: style.tracking * 1em, top-edge: 0pt, bottom-edge: 0pt, body,
)
#set document(title: job.title)
#set text(lang: "en", ligatures: false, hyphenate: false, overhang: false)

#context [#metadata(job.measure.map(((style, words)) => measure(styled(style, words)).width.mm())) <widths>]

#for sheet in job.pages {
  let (width, height) = (sheet.width, sheet.height).map(side => (side + 2 * job.bleed) * 1mm)
  page(width: width, height: height, margin: 0pt, fill: paint(sheet.colour), {
    // A viewer rounds a page up to whole pixels, and would show a white line where the paper's colour ends.
    if sheet.colour != "" {
      place(top + left, dx: -2mm, dy: -2mm, rect(width: width + 4mm, height: height + 4mm, fill: rgb(sheet.colour)))
    }
    // Typst would keep every photo decoded. Each is stood in for by a row of pixels, as long as its number.
    for (number, name, (x, y, width, height)) in sheet.photos {
      let row = (encoding: "rgb8", width: number, height: 1)
      at(x, y, image(bytes((0,) * 3 * number), format: row, width: width * 1mm, height: height * 1mm, fit: "stretch", alt: name))
    }
    for ((x, y, width, height), shapes) in sheet.drawings {
      at(x, y, box(width: width * 1mm, height: height * 1mm, clip: true, for shape in shapes {
        let (first, ..rest) = shape.points.map(((across, down)) => ((across - x) * 1mm, (down - y) * 1mm))
        let stroke = if shape.stroke != "" {
          (paint: rgb(shape.stroke), thickness: shape.thickness * 1mm, cap: "round", join: "round")
        }
        place(curve(fill: paint(shape.fill), stroke: stroke, curve.move(first), ..rest.map(curve.line)))
      }))
    }
    for words in sheet.words {
      // A line is broken already, so its box has room to spare on both sides.
      let (side, share) = (left: (left, 0), center: (center, 0.5), right: (right, 1)).at(words.align)
      set text(fill: rgb(words.colour), dir: if words.leftwards { rtl } else { ltr })
      for (line, baseline) in words.lines {
        at(words.x - 50 * share, baseline, box(width: (words.width + 50) * 1mm, align(side, styled(words.style, line))))
      }
    }
  })
}
