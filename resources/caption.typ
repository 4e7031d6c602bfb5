// The card that stands in for a photo, in a story told from captions.
#set page(width: 1200pt, height: 800pt, margin: 100pt, fill: rgb(sys.inputs.paper))
#set text(font: "Libertinus Serif", fill: rgb("#4a443c"))
#set align(center + horizon)

// A word that is too long for a line may break anywhere.
#let words = sys.inputs.caption.split(" ").map(word => {
  if word.clusters().len() > 24 { word.clusters().join(sym.zws) } else { word }
})
#let card(size) = block(width: 1000pt, text(size: size, words.join(" ")))
#context {
  let size = (64pt, 52pt, 42pt).find(size => measure(card(size)).height <= 600pt)
  block(height: 600pt, breakable: false, clip: false, card(if size == none { 32pt } else { size }))
}
