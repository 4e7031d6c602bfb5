// A card for each chapter. Photos go two to a row, since a chat shrinks a tall picture until it cannot be read.
#import "passages.typ": *
#show: styled
#let (width, gap) = (660pt, 22pt)
#set page(width: width + 60pt, height: auto, margin: (x: 30pt, y: 40pt), fill: paper)
#set text(size: 18pt)

#for part in story.parts {
  pagebreak(weak: true)
  align(center, if part.heading == "" {
    block(text(size: sized(story.title, 40pt), said(story.title)))
    dated(story.dateline, 16pt)
  } else {
    block(text(size: sized(story.title, 20pt), fill: accent, said(story.title)))
    v(16pt)
    block(text(size: sized(part.heading, 36pt), said(part.heading)))
    dated(part.dateline, 16pt)
  })
  let count = part.passages.len()
  let alone = if count <= 2 { count } else { calc.rem(count, 2) }
  for passage in part.passages.slice(0, alone) {
    v(32pt)
    spread(passage, width, 500pt)
  }
  for pair in part.passages.slice(alone).chunks(2) {
    // The two are equally tall, unless that would leave one too narrow for its words.
    let shapes = pair.map(passage => passage.shape)
    let share = calc.clamp(shapes.first() / shapes.sum(), 0.29, 0.71)
    let widths = (share, 1 - share).map(each => each * (width - gap))
    v(32pt)
    grid(columns: widths, column-gutter: gap, ..pair.zip(widths).map(((passage, width)) => {
      block(fitted(passage, width, 480pt, alt: passage.caption))
      companions(passage, width, 80pt)
      v(14pt)
      block(said(passage.text))
    }))
  }
}
