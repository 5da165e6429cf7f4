// The two homes of an Explorer: a widget, and a saved page.

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

// A message's buffers may be parts of one, at offsets that do not suit a typed array.
const ownBuffer = view => view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);

export default {
  initialize({ model }) { model.send("loaded"); },

  render({ model, el }) {
    const explorer = new Explorer(el, bits => {
      model.set("selected", new DataView(bits.buffer));
      model.save_changes();
    });
    const show = () => explorer.show(model.get("scene").description, mapValues(model.get("scene").arrays, ownBuffer));
    const select = () => explorer.select(new Uint8Array(ownBuffer(model.get("selected"))));
    model.on("change:scene", show);
    model.on("change:selected", select);
    show();
    select();
    return () => explorer.resizing.disconnect();
  },
};

function showInPage() {
  // The first that is left: a page may have several, each with this script.
  const picture = document.querySelector(".eigenbook-page > img"), host = picture.parentElement;
  const { description, arrays } = JSON.parse(host.querySelector("script").textContent);
  const decode = base64 => Uint8Array.from(atob(base64), c => c.charCodeAt(0)).buffer;
  new Explorer(host, () => {}).show(description, mapValues(arrays, decode));
  picture.remove();
}
