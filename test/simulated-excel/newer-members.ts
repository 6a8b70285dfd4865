/**
 * The library in node_modules ends at ExcelApi 1.15. This adds the few later members that the host uses, after their
 * typings, on the library's own plumbing. Text, since it runs in the library's realm.
 */
export const addNewerMembers = `({ Excel, OfficeExtension: { BatchApiHelper, ClientObject, Utility } }) => {
  if (!Excel?.Range || Excel.Note) return;
  const [READ, WRITE] = [1, 0];
  const { _handleResult } = Excel.Range.prototype;
  Excel.Range.prototype._handleResult = function (value) {
    _handleResult.call(this, value);
    if (value && "FormulaArray" in value) this.formulaArray = value.FormulaArray;
  };
  const classOf = (members) => {
    function Proxy(context, path) { ClientObject.call(this, context, path); }
    const load = function (names) { return Utility.load(this, names); };
    Proxy.prototype = Object.create(ClientObject.prototype, Object.getOwnPropertyDescriptors(members));
    return Object.assign(Proxy.prototype, { load }) && Proxy;
  };
  const made = (type, parent, name, operation, ...given) =>
    BatchApiHelper.createMethodObject(type, parent, name, operation, given, false, true, null, 0);
  Excel.Note = classOf({
    set content(text) { BatchApiHelper.invokeSetProperty(this, "Content", text, 0); },
    getLocation() { return made(Excel.Range, this, "GetLocation", READ); },
    delete() { BatchApiHelper.invokeMethod(this, "Delete", WRITE, [], 0, 0); },
    set(fields) {
      for (const [name, value] of Object.entries(fields))
        BatchApiHelper.invokeSetProperty(this, name[0].toUpperCase() + name.slice(1), value, 0);
    },
  });
  const Notes = classOf({
    _handleResult(value) {
      const plain = (item) => Object.entries(item).map(([name, field]) => [name[0].toLowerCase() + name.slice(1), field]);
      if (value?._Items) this.items = value._Items.map((item) => Object.fromEntries(plain(item)));
    },
    getItemAt(index) { return made(Excel.Note, this, "GetItemAt", READ, index); },
    add(cell, text) { return made(Excel.Note, this, "Add", WRITE, cell, text); },
  });
  Object.defineProperty(Excel.Worksheet.prototype, "notes", {
    get() { return BatchApiHelper.createPropertyObject(Notes, this, "Notes", true, 4); },
  });
}`;
