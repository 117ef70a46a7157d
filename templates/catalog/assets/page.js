// What every page gains from JavaScript: a choice of light or dark, and `/` to search.
// It runs before the page is drawn, so that the wrong colours never flash.
"use strict";
{
  const THEME = "sot-theme";
  const root = document.documentElement;

  /** A browser may refuse storage to a page on a disk. The choice then lasts for one page. */
  function storage() {
    try {
      return window.localStorage;
    } catch {
      return null;
    }
  }

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    storage()?.setItem(THEME, theme);
  }

  /** @param {KeyboardEvent} event */
  function focusSearch(event) {
    const box = document.querySelector("input[name=q]");
    const isTyping = event.target instanceof HTMLInputElement;
    const isShortcut = event.key === "/" && !event.ctrlKey && !event.metaKey;
    if (isShortcut && !isTyping && box instanceof HTMLInputElement) {
      event.preventDefault();
      box.focus();
      box.select();
    }
  }

  root.classList.add("scripted");
  const chosen = storage()?.getItem(THEME);
  if (chosen) {
    root.dataset.theme = chosen;
  }
  document.addEventListener("keydown", focusSearch);
  document.addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme")?.addEventListener("click", switchTheme);
  });
}
