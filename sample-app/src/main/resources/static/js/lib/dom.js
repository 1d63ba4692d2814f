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
