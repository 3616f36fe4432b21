// What the browser keeps: every record, which of them are unsent, and where each run stands.

/** Another window has already saved a record with this number. */
export class Overtaken extends Error {}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** A browser may refuse to store anything. The study then goes on from memory. */
export class Store {
  /** @param {IDBDatabase | null} database */
  constructor(database) {
    this.database = database;
    this.hasFailed = database === null;
  }

  static async open() {
    try {
      const request = indexedDB.open("planfit", 1);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("states");
        request.result.createObjectStore("records", { keyPath: ["run", "seq"] });
        request.result.createObjectStore("unsent", { keyPath: ["run", "seq"] });
      };
      return new Store(await resultOf(request));
    } catch {
      return new Store(null);
    }
  }

  /**
   * @param {string} name
   * @param {IDBValidKey | IDBKeyRange} [range]
   */
  async read(name, range) {
    return this.database ? resultOf(this.database.transaction(name).objectStore(name).getAll(range)) : [];
  }

  /**
   * The bookmark has the clock, but a crash of the browser may leave it behind the database.
   * @param {string} key
   * @returns {Promise<Bookmark | null>}
   */
  async find(key) {
    /** @type {State | undefined} */
    const state = (await this.read("states", key))[0];
    const bookmark = this.database && this.bookmark(key);
    if (!state || (bookmark && bookmark.state.seq >= state.seq)) return bookmark;
    return { state, clock_ms: state.at_ms, onset_ms: null };
  }

  /**
   * @param {string} run
   * @returns {Promise<Entry[]>}
   */
  records(run) {
    return this.read("records", IDBKeyRange.bound([run, 0], [run, Infinity]));
  }

  /**
   * Those of this study, whoever made them.
   * @param {"records" | "unsent"} name
   * @returns {Promise<Entry[]>}
   */
  async all(name) {
    return (await this.read(name)).filter((entry) => entry.study === STUDY.plan.name);
  }

  /**
   * Saves all or nothing, and settles once it is on disk.
   * @param {string} key
   * @param {State} state
   * @param {Entry[]} entries
   * @param {boolean} areToBeSent
   */
  async save(key, state, entries, areToBeSent) {
    try {
      await this.change((saving) => {
        saving.objectStore("states").put(state, key);
        for (const entry of entries) {
          saving.objectStore("records").add(entry);
          if (areToBeSent) saving.objectStore("unsent").put(entry);
        }
      }, "strict");
    } catch (error) {
      if (error instanceof DOMException && error.name === "ConstraintError") throw new Overtaken();
      this.hasFailed = true;
    }
  }

  /**
   * If this fails they are sent once more, which does no harm.
   * @param {Entry[]} entries
   */
  markSent(entries) {
    this.change((saving) => {
      for (const { run, seq } of entries) saving.objectStore("unsent").delete([run, seq]);
    }, "relaxed").catch(() => {});
  }

  /**
   * @param {string} key
   * @returns {Bookmark | null}
   */
  bookmark(key) {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Unlike the database, this can be written while the page closes.
   * @param {string} key
   * @param {Bookmark | null} bookmark
   */
  setBookmark(key, bookmark) {
    try {
      if (bookmark) localStorage.setItem(key, JSON.stringify(bookmark));
      else localStorage.removeItem(key);
    } catch {
      // A reload then sets the clock back to the latest record.
    }
  }

  /**
   * @param {(saving: IDBTransaction) => void} work
   * @param {IDBTransactionDurability} durability
   * @returns {Promise<unknown>}
   */
  change(work, durability) {
    return new Promise((resolve, reject) => {
      if (!this.database) throw new Error("there is no database");
      const saving = this.database.transaction(["states", "records", "unsent"], "readwrite", { durability });
      saving.oncomplete = resolve;
      saving.onabort = () => reject(saving.error);
      work(saving);
    });
  }
}
