import { Hang, Refusal, refuse } from "./refusal.ts";

/**
 * Runs the batches that office.js sends against a tree of plain objects, whose members have the names that
 * @types/office-js gives them. A collection has `items`, and a null object is null. To simulate more of Excel, add
 * the member to its class in objects/: nothing here needs to know.
 */

const PATH = { workbook: 1, created: 2, method: 3, property: 4, item: 5 };
const ACTION = { instantiate: 1, load: 2, call: 3, set: 4, trace: 5 };

const camel = (name) => name[0].toLowerCase() + name.slice(1);
const pascal = (name) => name[0].toUpperCase() + name.slice(1);

function memberName(object, wireName, touch) {
  const name = camel(wireName);
  touch(`${object.constructor.name}.${name}`);
  if (name in object) return name;
  return refuse("NotImplemented", `The simulated Excel has no ${object.constructor.name}.${name}.`);
}

const identityOf = (object) => object && (object.id === undefined ? {} : { Id: object.id });

/** Gives exactly what was selected, so that reading anything else fails as it would in Excel. */
function load(object, select: string[], touch) {
  if (object === null) return null;
  if (select.length === 0 || select.includes("*")) refuse("NotImplemented", "Name the properties to load.");
  if ("items" in object) return { _Items: object.items.map((item) => load(item, select, touch)) };
  const loaded = identityOf(object);
  for (const name of new Set(select.map((path) => path.split("/")[0]))) {
    const inner = select.filter((path) => path.startsWith(`${name}/`)).map((path) => path.slice(name.length + 1));
    const value = object[memberName(object, name, touch)];
    loaded[pascal(name)] = inner.length > 0 ? load(value, inner, touch) : value;
  }
  return loaded;
}

class Batch {
  /** A path can have an effect, such as adding a sheet, so each is followed once. */
  #objects = new Map();

  constructor(
    readonly paths,
    readonly workbook,
    readonly touch,
  ) {}

  #argumentsOf({ ArgumentInfo }) {
    const references = ArgumentInfo?.ReferencedObjectPathIds ?? [];
    return (ArgumentInfo?.Arguments ?? []).map((given, index) =>
      typeof references[index] === "number" && references[index] > 0 ? this.#objectAt(references[index]) : given,
    );
  }

  #objectAt(id) {
    if (!this.#objects.has(id)) this.#objects.set(id, this.#follow(this.paths[id]));
    return this.#objects.get(id);
  }

  #follow(path) {
    if (path.ObjectPathType === PATH.workbook) return this.workbook;
    // The one object that the library creates by itself, as it starts in a browser.
    if (path.ObjectPathType === PATH.created) return { notifyActionHandlerReady() {} };
    const parent = this.#objectAt(path.ParentObjectPathId) ?? refuse("InvalidObjectPath", "Its parent is null.");
    if (path.ObjectPathType === PATH.item) return parent.getItem(...this.#argumentsOf(path));
    const member = parent[memberName(parent, path.Name, this.touch)];
    return path.ObjectPathType === PATH.method ? member.apply(parent, this.#argumentsOf(path)) : member;
  }

  perform(action) {
    if (action.ActionType === ACTION.trace) return null;
    const object = this.#objectAt(action.ObjectPathId);
    if (action.ActionType === ACTION.instantiate) return identityOf(object);
    if (action.ActionType === ACTION.load) return load(object, action.QueryInfo.Select ?? [], this.touch);
    if (object === null) refuse("InvalidObjectPath", "The object is null.");
    const event = /^_Register(?:Event(\w+)|(\w+)Event)$/.exec(action.Name);
    if (event) {
      this.touch(`Worksheets.on${event[1] ?? event[2]}`);
      return object.listen(event[1] ?? event[2]);
    }
    const name = memberName(object, action.Name, this.touch);
    if (action.ActionType === ACTION.call) return object[name](...this.#argumentsOf(action));
    [object[name]] = this.#argumentsOf(action);
    return null;
  }
}

/** What came before a failure stays done. Either hook may throw a Refusal: `touch` hears of each member that is used. */
export async function runBatch(request, workbook, beforeAction: (index: number, name: string) => void, touch) {
  const batch = new Batch(request.ObjectPaths, workbook, touch);
  const [Results, TraceIds] = [[], []];
  for (const [index, action] of request.Actions.entries()) {
    try {
      beforeAction(index, action.Name);
      Results.push({ ActionId: action.Id, Value: (await batch.perform(action)) ?? null });
      if (action.ActionType === ACTION.trace) TraceIds.push(action.Id);
    } catch (error) {
      if (error instanceof Hang) return new Promise(() => {});
      const [Code, Message] = error instanceof Refusal ? [error.code, error.message] : ["SimulationFault", error.stack];
      return {
        Error: { Code, Message, HttpStatusCode: 400, ActionIndex: index },
        ProcessedResults: { Results },
        TraceIds,
      };
    }
  }
  return { Results, TraceIds };
}
