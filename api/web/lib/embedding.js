// What the address of /embed asks for. docs/embedding.md lists the parameters.

/** @param {string | null} text */
function originOf(text) {
  const origin = text && URL.canParse(text) && new URL(text).origin;
  return origin && origin !== "null" ? origin : null;
}

function read() {
  const asked = new URLSearchParams(location.search);
  const mode = asked.get("mode") ?? "play";
  // A mistyped mode must not put secrets on a shared screen.
  const watching = mode !== "play" && mode !== "relay";
  return {
    mode,
    watching,
    parent: originOf(asked.get("parent")),
    // Owlbear Rodeo's `obrref` names the room.
    profile: asked.get("profile") ?? asked.get("obrref") ?? "",
    table: (watching && asked.get("table")) || null,
    invite: asked.get("invite"),
  };
}

/** Null on the site itself. */
export const embedding = document.documentElement.classList.contains("embedded") ? read() : null;
