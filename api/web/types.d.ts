import type { components } from "../../build/api";

declare global {
  /** Every named schema of the API, as in `Api["RnrView"]`. */
  type Api = components["schemas"];
  type Fields = Record<string, any>;
  type JsonSchema = Record<string, any>;
  type Action = Omit<Api["Action"], "command" | "choices" | "help"> & {
    command: Fields;
    choices: Record<string, JsonSchema>;
    help?: any;
  };
  type View<State = any> = Omit<Api["TableView"], "state" | "actions"> & {
    state: State;
    actions: Action[];
    /** The game's `isFree`, at a live table. */
    free?: boolean;
  };
  type FeedEvent = Omit<Api["FeedEvent"], "data"> & { data: Fields };

  type Props = Record<string, any>;
  type VNode = { tag: string; props: Props; children: Child[] };
  type Child = VNode | string | number | boolean | null | undefined | Child[];

  /** What a module of pages/ is opened with. `signal` aborts when the player leaves. */
  type Page = {
    args: string[];
    query: URLSearchParams;
    signal: AbortSignal;
    /** A table's page also says what that table wants of her, for the tab to show. */
    title(text: string, table?: { id: string; call: string | false }): void;
  };
  type PageModule = { open(page: Page): (() => Child) | Promise<() => Child> };

  /** Whatever takes commands: a table or a campaign. `send` shows a refusal, and resolves to false. */
  type Sender = { send(command: Fields): Promise<boolean>; people?: Api["Person"][] };

  /** What a game draws. In a replay `readOnly` is true, and the view has no actions. */
  type Table<State = any> = Sender & {
    view: View<State>;
    /** Her feed without what has been taken back. */
    events: FeedEvent[];
    /** Her whole feed, and the `n` of each event in it that has been taken back. */
    story: FeedEvent[];
    struck: Set<number>;
    readOnly: boolean;
    /** The invite with which a visitor who has not joined sees a private table. */
    invite?: string;
    /** In a replay, the same seat's view at the end of the match. */
    final?: View<State>;
    name(seat: number): string;
  };

  /** The exports of games/<id>/index.js. The plain table supplies any that are missing. */
  type Game = {
    render(table: Table): Child;
    help(info: Api["GameInfo"]): Child;
    /** Shown under the seats until the game starts. */
    lobby(table: Table): Child;
    /** Awaited before each new view is drawn, to fetch what `render` needs, such as a map. */
    prepare(view: View, invite?: string): Promise<void>;
    /** Fields of the new table form, which write into `options`. */
    optionFields(options: Fields, info: Api["GameInfo"]): Child;
    /** The roles in which she could take a new seat, though the game has started. */
    lateRoles(table: Table): string[];
    /** Whether she is asked nothing, even if she is awaited. */
    isFree(view: View): boolean;
    /** Further fields for sitting down, which write into `seat`, the request's body. */
    seatFields(seat: Fields, table: Table): Child;
    /** Fields for a campaign's new character, which write into `draft.sheet`. */
    sheetFields?(draft: Fields): Child;
  };
}
