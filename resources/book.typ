// A photo book: a cover, then two photos to a page, with each chapter on a new one.
#import "passages.typ": *
#show: styled
#set page(paper: if story.paper == "letter" { "us-letter" } else { "a4" }, margin: (x: 2cm, top: 2cm, bottom: 2.3cm))
#set text(size: 13.5pt)
#show heading: it => block(text(size: 22pt, weight: "regular", it.body))

#page(fill: paper, align(center + horizon, layout(room => {
  block(fitted(story.parts.first().passages.first(), room.width, room.height * 0.62))
  v(1.7cm)
  block(text(size: sized(story.title, 36pt), { set par(leading: 0.45em); said(story.title) }))
  v(0.9cm)
  ornament
  dated(story.dateline, 13pt)
})))

#counter(page).update(1)
#set page(footer: context align(center, text(size: 10pt, fill: muted, counter(page).display())))
#context for part in story.parts {
  let (width, height, gap) = (page.width - 4cm, page.height - 4.3cm, 1.1cm)
  let opening = if part.heading != "" {
    block(width: width, sticky: true, align(center, {
      heading(said(part.heading))
      dated(part.dateline, 11pt)
      v(0.9cm)
    }))
  }
  for (number, pair) in part.passages.chunks(2).enumerate() {
    pagebreak(weak: true)
    let room = height - 2pt - if number == 0 { measure(opening).height } else { 0pt }
    if number == 0 { opening }
    v(1fr)
    for (i, passage) in pair.enumerate() {
      if i > 0 { v(gap, weak: true) }
      let alone = pair.len() == 1
      spread(passage, width, if alone { room * 0.85 } else { (room - gap) / 2 }, flipped: i > 0, alone: alone)
    }
    v(1fr)
  }
}
