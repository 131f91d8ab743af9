// The start: follow the address, or else open the corpus that the command named.

history.scrollRestoration = "manual";
addEventListener("hashchange", render);
// Back returns to where the page stood when a link was followed.
addEventListener("click", ({ target }) => target.closest("a") && history.replaceState({ scrolled: scrollY }, ""), true);
listenForDrops();

Promise.all([api("state"), loadDeclarations()]).then(
  ([{ start }]) => go(location.hash || (start ? href(start, "keywords") : "#/"), { replace: true }),
  render,
);
