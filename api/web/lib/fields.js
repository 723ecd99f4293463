// Form controls from a JSON Schema. A blank optional field is `undefined`, so that it is not sent.
import { h } from "./dom.js";
import { faultOf, faultProps } from "./faults.js";
import { growing } from "./posts.js";
import { optionsOf, resolved, same, startingValue } from "./schema.js";
import { humane, plain } from "./words.js";

const MOST_RADIOS = 4;
const LONGEST_LINE = 500;
/** @type {Record<string, string>} */
const INPUT_TYPES = { password: "password", date: "date", uri: "url" };

/**
 * `id` is unique in the page. `blank` is what to call leaving an optional choice unmade.
 * `menu` makes even a short choice a drop-down. `path` is the request's name for it, if that is not `name`.
 * @typedef {{id: string, value: any, set: (value: any) => void, required?: boolean, name?: string, path?: string,
 *   placeholder?: string, blank?: string, menu?: boolean, autocomplete?: string,
 *   people?: Api["Person"][], definitions?: JsonSchema}} Binding
 */
/** @typedef {NonNullable<ReturnType<typeof optionsOf>>} Options */

/** Binds a field to one property of an object. @param {Fields} draft @param {string} name @param {Partial<Binding>} [more] @returns {Binding} */
export function bind(draft, name, more) {
  const set = (/** @type {unknown} */ value) => {
    draft[name] = value;
  };
  return { id: name, name, value: draft[name], set, ...more };
}

/** @param {JsonSchema} given @param {Binding} binding @returns {Child} */
export function field(given, binding) {
  const definitions = given.$defs ?? binding.definitions ?? {};
  const schema = resolved(given, definitions);
  schema.title ??= humane(binding.name ?? "Choice");
  const bound = {
    ...binding,
    definitions,
    path: binding.path ?? binding.name,
    id: binding.id.replace(/\s/g, "-"),
  };
  const options = optionsOf(schema, bound.people);
  if (options) return choice(schema, options, bound);
  if (schema.type === "boolean") {
    return h(
      "div.field",
      { id: bound.id, "data-field": bound.path },
      tick(schema.title, bound.value ?? schema.default ?? false, bound.set),
      hint(schema, bound),
    );
  }
  if (schema.type === "array") return list(schema, bound);
  return schema.type === "object" ? nested(schema, bound) : typed(schema, bound);
}

/** A field for each property of an object's schema, writing into `draft`. @param {JsonSchema} schema @param {Fields} draft @param {string} id */
export function fieldsOf(schema, draft, id) {
  return members(schema, {
    id,
    value: draft,
    set: (value) => Object.assign(draft, value),
    definitions: schema.$defs,
  });
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} set */
export function tick(label, checked, set) {
  const oninput = (/** @type {Fields} */ event) => set(event.target.checked);
  return h("label.tick", h("input", { type: "checkbox", checked, oninput }), label);
}

/** What goes under a control: why it was refused, and its description. @param {JsonSchema} schema @param {Binding} binding */
function hint(schema, { id }) {
  return [faultOf(id), schema.description && h("p.hint", { id: `${id}-hint` }, plain(schema.description))];
}

/** @param {JsonSchema} schema @param {Binding} binding @param {string} tag @param {Props} props @param {Child} [children] */
function labelled(schema, binding, tag, props, children) {
  const { id, required, path } = binding;
  return h(
    "div.field",
    h("label", { for: id }, schema.title),
    h(tag, { required, ...faultProps(id, path, schema.description && `${id}-hint`), ...props }, children),
    hint(schema, binding),
  );
}

/** @param {JsonSchema} schema @param {Binding} binding @param {Child[]} children */
function group(schema, binding, ...children) {
  return h(
    "fieldset",
    { id: binding.id, "data-field": binding.path },
    h("legend", schema.title),
    children,
    hint(schema, binding),
  );
}

/** @param {JsonSchema} schema @param {Binding} binding */
function typed(schema, binding) {
  const numeric = schema.type === "integer" || schema.type === "number";
  const common = {
    value: binding.value ?? "",
    placeholder: binding.placeholder ?? schema.default ?? (!binding.required && "Optional"),
    oninput: (/** @type {Fields} */ { target }) =>
      binding.set(target.value === "" ? undefined : numeric ? Number(target.value) : target.value),
  };
  if (numeric) {
    const step = schema.multipleOf ?? (schema.type === "integer" ? 1 : "any");
    return labelled(schema, binding, "input", {
      ...common,
      type: "number",
      min: schema.minimum,
      max: schema.maximum,
      step,
    });
  }
  const text = {
    ...common,
    minlength: schema.minLength,
    maxlength: schema.maxLength,
    autocomplete: binding.autocomplete ?? "off",
  };
  if (schema.maxLength > LONGEST_LINE) return labelled(schema, binding, "textarea", { ...text, rows: 3 });
  if (schema.maxLength === LONGEST_LINE)
    return labelled(schema, binding, "textarea", { ...text, ...growing(String(text.value)) });
  return labelled(schema, binding, "input", {
    ...text,
    type: INPUT_TYPES[schema.format] ?? "text",
  });
}

/** @param {JsonSchema} schema @param {Options} offered @param {Binding} binding */
function choice(schema, offered, binding) {
  const { id, required, set } = binding;
  const fallback = required ? undefined : (schema.default ?? undefined);
  const canBeBlank = !required && fallback === undefined && !offered.some(({ value }) => value === null);
  /** @type {Options} */
  const options = canBeBlank ? [{ value: undefined, label: binding.blank ?? "None" }, ...offered] : offered;
  const chosen = options.findIndex(({ value }) => same(value ?? null, binding.value ?? fallback ?? null));
  if (binding.menu || options.length > MOST_RADIOS) {
    const oninput = (/** @type {Fields} */ event) => set(options[event.target.selectedIndex].value);
    const entries = options.map(({ label }, index) => h("option", { value: index }, label));
    return labelled(
      { description: options[chosen]?.hint, ...schema },
      binding,
      "select",
      { value: chosen, oninput },
      entries,
    );
  }
  const radios = options.map(({ value, label }, index) =>
    h(
      "label.option",
      h("input", { type: "radio", name: id, required, checked: index === chosen, oninput: () => set(value) }),
      label,
    ),
  );
  return group({ description: options[chosen]?.hint, ...schema }, binding, h("div.row", radios));
}

/** @param {JsonSchema} schema @param {Binding} binding */
function list(schema, binding) {
  const { set, definitions = {} } = binding;
  /** @type {any[]} */
  const values = binding.value ?? schema.default ?? [];
  const item = resolved(schema.items ?? {}, definitions);
  const options = optionsOf(item, binding.people);
  const full = values.length >= (schema.maxItems ?? Infinity);
  if (options && schema.uniqueItems) {
    const boxes = options.map(({ value, label }) => {
      const others = values.filter((other) => !same(other, value));
      const checked = others.length < values.length;
      const oninput = () => set(checked ? others : [...values, value]);
      return h(
        "label.option",
        h("input", { type: "checkbox", checked, disabled: full && !checked, oninput }),
        label,
      );
    });
    return group(schema, binding, h("div.row", boxes));
  }
  const rows = values.map((value, index) => {
    const title = `${item.title ?? schema.title} ${index + 1}`;
    const put = (/** @type {unknown} */ changed) => set(values.with(index, changed));
    const remove = {
      type: "button",
      "aria-label": `Remove ${title}`,
      onclick: () => set(values.toSpliced(index, 1)),
    };
    return h(
      "div.list-row",
      field(
        { ...item, title },
        {
          ...binding,
          id: `${binding.id}-${index}`,
          path: `${binding.path}.${index}`,
          value,
          set: put,
          required: true,
        },
      ),
      values.length > (schema.minItems ?? 0) && h("button.quiet", remove, "Remove"),
    );
  });
  const add = {
    type: "button",
    "data-repeats": true,
    onclick: () => set([...values, startingValue(item, definitions)]),
  };
  return group(
    schema,
    binding,
    rows,
    !full && h("div", h("button", add, values.length ? "Add another" : "Add one")),
  );
}

/** @param {JsonSchema} schema @param {Binding} binding */
function nested(schema, binding) {
  // An object of no stated shape, such as a whole map, needs a game's own control.
  if (!schema.properties && !schema.additionalProperties?.type) return null;
  if (binding.required) return group(schema, binding, members(schema, binding));
  const included = Boolean(binding.value);
  const include = (/** @type {boolean} */ wanted) =>
    binding.set(wanted ? startingValue(schema, binding.definitions ?? {}) : undefined);
  return h(
    "div.stack",
    tick(schema.title, included, include),
    included && group(schema, binding, members(schema, binding)),
  );
}

/** @param {JsonSchema} schema @param {Binding} binding @returns {Child} */
function members(schema, { id, path, value, set, people, definitions }) {
  /** @type {string[]} */
  const names = schema.propertyNames?.enum ?? Object.keys(schema.properties ?? value ?? {});
  return names.map((name) =>
    field(schema.properties?.[name] ?? schema.additionalProperties, {
      id: `${id}-${name}`,
      name,
      path: path ? `${path}.${name}` : name,
      value: value?.[name],
      set: (changed) => set({ ...value, [name]: changed }),
      required: schema.required?.includes(name),
      people,
      definitions,
    }),
  );
}
