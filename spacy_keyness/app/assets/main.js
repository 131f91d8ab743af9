// The start: follow the address, or else open the corpus that the command named.

history.scrollRestoration = "manual";
addEventListener("hashchange", render);
addEventListener("click", ({ target }) => target.closest("a") && markPlace(), true);
listenForDrops();

Promise.all([api("state"), loadDeclarations()]).then(
  ([{ start }]) => go(location.hash || (start ? href(start, "keywords") : "#/"), { replace: true }),
  render,
);
