// The search page. The form is its whole state, and the URL is kept equal to the form.
// Text from a registry only ever becomes `textContent`, and so is never read as HTML.
"use strict";
{
  const PAGE_SIZE = 30;
  const STOP_WORDS = new Set(
    "a an and are do does for handles how in is of on or owns the to what where which who"
      .split(" "),
  );

  /**
   * An entry, with its words in lower case.
   * @typedef {{entry: Entry, id: string, prose: string, rest: string}} Searchable
   */

  /** @param {string} id */
  function part(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  }

  const form = /** @type {HTMLFormElement} */ (part("search"));
  const box = /** @type {HTMLInputElement} */ (form.elements.namedItem("q"));
  const filters = [...form.querySelectorAll("select")];
  const searchables = ENTRIES.map(searchable);
  const vocabulary = new Set(
    searchables.flatMap((text) => `${text.id} ${text.prose}`.match(/[a-z]{4,}/g) ?? []),
  );
  /** @type {Entry[]} */
  let found = [];

  /** In lower case, and without accents. @param {string} text */
  function plain(text) {
    return text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  }

  /** @param {Entry} entry @returns {Searchable} */
  function searchable(entry) {
    const rest = [entry.repository, entry.kind, entry.location, ...entry.owners, ...entry.items];
    return {
      entry,
      id: plain(entry.id),
      prose: plain([entry.description, ...entry.tags].join(" ")),
      rest: plain(rest.join(" ")),
    };
  }

  /** @param {string} query */
  function wordsOf(query) {
    const words = plain(query).split(/[\s?,]+/).filter(Boolean);
    const telling = words.filter((word) => !STOP_WORDS.has(word));
    return telling.length > 0 ? telling : words;
  }

  /** How many letters must be added, dropped or replaced. @param {string} a @param {string} b */
  function distance(a, b) {
    let row = Array.from({ length: b.length + 1 }, (_, column) => column);
    for (let i = 0; i < a.length; i++) {
      const next = [i + 1];
      for (let j = 0; j < b.length; j++) {
        next.push(Math.min(row[j] + Number(a[i] !== b[j]), row[j + 1] + 1, next[j] + 1));
      }
      row = next;
    }
    return row[b.length];
  }

  /**
   * The word itself if any entry has it. Otherwise the nearest that one has, which makes up for a
   * slip or another ending: about one letter in four may differ.
   * @param {string} word
   */
  function respelt(word) {
    if (word.length < 4 || searchables.some((text) => weight(text, word) > 0)) return word;
    let nearest = word;
    let least = Math.floor(word.length / 4) + 1;
    for (const known of vocabulary) {
      if (known[0] !== word[0] || Math.abs(known.length - word.length) >= least) continue;
      const letters = distance(word, known);
      if (letters < least) {
        nearest = known;
        least = letters;
      }
    }
    return nearest;
  }

  /** How well one word fits. @param {Searchable} text @param {string} word @returns {number} */
  function weight(text, word) {
    if (text.id === word) return 12;
    if (text.id.startsWith(word)) return 8;
    if (text.id.includes(word)) return 5;
    if (text.prose.includes(word)) return 3;
    return text.rest.includes(word) ? 1 : 0;
  }

  /** @param {Entry} entry @param {string} state */
  function hasState(entry, state) {
    switch (state) {
      case "awaiting":
        return entry.health !== "current" && entry.health !== "retired";
      case "drifted":
        return entry.health === "drifted" || entry.health === "missing";
      case "overdue":
        return entry.overdue;
      default:
        return entry.health === state;
    }
  }

  /** @param {Entry} entry @param {{name: string, value: string}} filter */
  function passes(entry, { name, value }) {
    switch (name) {
      case "owner":
        return entry.owners.includes(value);
      case "kind":
        return entry.kind === value;
      case "tag":
        return entry.tags.includes(value);
      case "repository":
        return entry.repository === value;
      default:
        return hasState(entry, value);
    }
  }

  /**
   * The entries that have every word, best first; failing those, the ones that have some.
   * @param {Searchable[]} texts @param {string[]} words
   */
  function rank(texts, words) {
    // Scores are small whole numbers, so a list for each takes the place of sorting.
    /** @type {Entry[][]} */
    const complete = [];
    /** @type {Entry[][]} */
    const partial = [];
    for (const text of texts) {
      let score = 0;
      let hasAll = true;
      for (const word of words) {
        const fit = weight(text, word);
        score += fit;
        hasAll &&= fit > 0;
      }
      if (hasAll || score > 0) {
        ((hasAll ? complete : partial)[score] ??= []).push(text.entry);
      }
    }
    const isPartial = complete.length === 0 && partial.length > 0;
    return { entries: (isPartial ? partial : complete).reverse().flat(), isPartial };
  }

  /** @param {string} tag @param {string} className @param {string} text */
  function element(tag, className, text) {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  /** @param {Entry} entry */
  function row(entry) {
    const link = element("a", "name", entry.id);
    link.setAttribute("href", entry.href);
    const about = [entry.repository, entry.kind, ...entry.owners].filter(Boolean).join(" · ");
    const words = element("div", "", "");
    words.append(link, " ", element("span", "meta", about), element("p", "", entry.description));
    const label = entry.health.charAt(0).toUpperCase() + entry.health.slice(1);
    const item = element("li", "", "");
    item.append(words, element("span", `badge ${entry.health}`, label));
    return item;
  }

  /** Returns the rows that it added. */
  function showMore() {
    const shown = part("results").children.length;
    const rows = found.slice(shown, shown + PAGE_SIZE).map(row);
    part("results").append(...rows);
    part("more").hidden = shown + rows.length === found.length;
    return rows;
  }

  function search() {
    const chosen = filters.filter((own) => own.value).map(({ name, value }) => ({ name, value }));
    const texts = searchables.filter(({ entry }) => chosen.every((own) => passes(entry, own)));
    const typed = wordsOf(box.value);
    const words = typed.map(respelt);
    const { entries, isPartial } = rank(texts, words);
    found = entries;

    const noun = found.length === 1 ? "entry" : "entries";
    const meant = String(words) === String(typed) ? "" : ` for “${words.join(" ")}”`;
    const count = `${found.length.toLocaleString("en")} ${noun}${meant}`;
    part("found").textContent = isPartial ? `${count} with some of these words` : count;
    part("nothing").hidden = found.length > 0;
    part("clear").hidden = chosen.length === 0 && box.value === "";
    for (const filter of filters) {
      filter.classList.toggle("chosen", filter.value !== "");
    }
    part("results").replaceChildren();
    showMore();
  }

  function readUrl() {
    const query = new URLSearchParams(location.search);
    box.value = query.get(box.name) ?? "";
    for (const filter of filters) {
      const value = query.get(filter.name) ?? "";
      // An old link to an owner who has gone must find nothing, and not everything.
      if (![...filter.options].some((option) => option.value === value)) {
        filter.add(new Option(value, value));
      }
      filter.value = value;
    }
  }

  function searchAndWriteUrl() {
    search();
    const url = new URL(location.href);
    const filled = [box, ...filters].filter((own) => own.value);
    url.search = new URLSearchParams(filled.map((own) => [own.name, own.value])).toString();
    history.replaceState(null, "", url);
  }

  /** The arrow keys walk from the box through the results. @param {KeyboardEvent} event */
  function walk(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [box, ...part("results").querySelectorAll("a")];
    const position = stops.findIndex((stop) => stop === event.target);
    if (step !== undefined && position >= 0) {
      event.preventDefault();
      stops[position + step]?.focus();
    }
  }

  form.addEventListener("input", searchAndWriteUrl);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    part("results").querySelector("a")?.focus();
  });
  part("clear").addEventListener("click", () => {
    form.reset();
    searchAndWriteUrl();
    box.focus();
  });
  part("more").addEventListener("click", () => showMore()[0]?.querySelector("a")?.focus());
  document.addEventListener("keydown", walk);
  readUrl();
  search();
}
