// What `assets/entries.js` holds. src/output/catalog/site/search_data.rs writes it.

interface Entry {
  id: string;
  href: string;
  repository: string;
  kind: string;
  health: "missing" | "drifted" | "overdue" | "unverified" | "current" | "retired";
  overdue: boolean;
  owners: string[];
  tags: string[];
  description: string;
  location: string;
  items: string[];
}

declare const ENTRIES: Entry[];
