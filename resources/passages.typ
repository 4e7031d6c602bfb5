// What the book and the cards share. The story is data, so none of it is ever read as markup.
#let story = json("story.json")
#let ink = rgb("#26221d")
#let muted = rgb("#6f675c")
#let accent = rgb("#b84a25")
#let paper = rgb("#fbf9f5")

#let styled(body) = {
  set document(title: story.title)
  set text(font: "Libertinus Serif", fill: ink, lang: "en", ligatures: false, hyphenate: false)
  set par(leading: 0.6em, spacing: 0pt)
  set block(spacing: 0pt)
  // A word that is longer than a line may break anywhere.
  show regex("[!-~\\p{Latin}\\p{Greek}\\p{Cyrillic}]{24,}"): word => word.text.clusters().map(box).join()
  body
}

// Text runs the way that its first letter does.
#let said(words) = {
  let first = words.find(regex("\\p{L}"))
  let leftwards = first != none and first.contains(regex("[\\p{Arabic}\\p{Hebrew}\\p{Syriac}\\p{Thaana}]"))
  text(dir: if leftwards { rtl } else { ltr }, par(words))
}

#let is-long(passage) = passage.text.len() > 600

#let fitted(picture, width, height, alt: none) = {
  let width = calc.min(width, height * picture.shape)
  box(image(picture.file, width: width, height: width / picture.shape, fit: "stretch", alt: alt))
}

#let companions(passage, width, height) = if passage.companions.len() > 0 {
  let gap = 5pt
  let shapes = passage.companions.map(each => each.shape)
  let height = calc.min(height, (width - gap * (shapes.len() - 1)) / shapes.sum())
  v(gap)
  block(stack(dir: ltr, spacing: gap, ..passage.companions.map(each => fitted(each, width, height))))
}

#let dated(line, size) = if line != "" {
  v(1.1 * size)
  block(text(size: size, fill: muted, tracking: 0.03em, line))
}

#let ornament = block(line(length: 36pt, stroke: 1pt + accent))

// Smaller for a long title.
#let sized(words, size) = size * calc.clamp(calc.sqrt(36 / calc.max(words.clusters().len(), 1)), 0.5, 1)

// A photo with its words under it or, if it is tall and they are few, beside it.
#let spread(passage, width, height, flipped: false, alone: false) = block(breakable: is-long(passage), width: width, {
  if passage.shape < 0.95 and not alone and not is-long(passage) {
    let picture = fitted(passage, width * 0.58, height, alt: passage.caption)
    let words = layout(room => {
      block(said(passage.text))
      if passage.companions.len() > 0 { v(1em) }
      companions(passage, room.width, height * 0.3)
    })
    let cells = (picture, align(if flipped { right } else { left }, words))
    grid(
      columns: if flipped { (1fr, auto) } else { (auto, 1fr) },
      column-gutter: 1.7em,
      align: horizon,
      ..if flipped { cells.rev() } else { cells },
    )
  } else {
    context {
      set align(center)
      let words = block(width: width * 0.86, said(passage.text))
      let row = if passage.companions.len() > 0 { height * 0.2 } else { 0pt }
      let room = calc.max(height - measure(words).height - 1.1 * text.size - row - 5pt, height * 0.5)
      block(fitted(passage, width, room, alt: passage.caption))
      companions(passage, width, row)
      v(1.1em)
      words
    }
  }
})
