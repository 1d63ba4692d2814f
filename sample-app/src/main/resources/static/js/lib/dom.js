/** Makes an element. A string among the children becomes a text node, so data is never read as markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

/** Leaves equal text alone, since a screen reader would announce it again. */
export function setText(node, text) {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

/** Plays the style sheet's animation for a mark from its start, and resolves when that ends or is replaced. */
export function mark(node, name) {
  node.dataset.mark = name;
  const animations = node.getAnimations();
  animations.forEach((animation) => (animation.currentTime = 0));
  node.onanimationend = (event) => event.target === node && delete node.dataset.mark;
  return Promise.allSettled(animations.map((animation) => animation.finished));
}
