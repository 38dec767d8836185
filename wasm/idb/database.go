//go:build js && wasm

// Package idb is the store.Store of the browser, on IndexedDB and Web Locks.
package idb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"spinneret/core/store"
	"spinneret/wasm/bridge"
)

// version is the storage format's. docs/storage.md describes it.
const version = 1

// The object stores. Summaries are keyed by crawl id, and the rest by [id, batch].
const (
	summaries = "summaries"
	logs      = "logs"
	notes     = "notes"
	bodies    = "bodies"
)

func allStores() []any { return []any{summaries, logs, notes, bodies} }

// A Store is one database. It connects on first use, and again if the browser
// or a newer version of the app has closed the connection.
type Store struct {
	name string
	mu   sync.Mutex
	db   bridge.Value
	// onClose is never released: it serves every connection of the store.
	onClose bridge.Value

	packing  sync.Mutex
	run      []byte // Bodies being joined. One copy into JavaScript costs less than one for each.
	outgoing bridge.Buffer
}

// Default is the name of the app's database.
const Default = "spinneret"

// New returns the store with that database name.
func New(name string) *Store {
	s := &Store{name: name}
	s.onClose, _ = bridge.Func(func([]bridge.Value) any {
		s.db.Call("close")
		s.db = bridge.Value{}
		return nil
	})
	return s
}

func (s *Store) connect(ctx context.Context) (bridge.Value, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db.Truthy() {
		return s.db, nil
	}
	request := bridge.Global("indexedDB").Call("open", s.name, version)
	upgrade, release := bridge.Func(func([]bridge.Value) any {
		for _, name := range allStores() {
			request.Get("result").Call("createObjectStore", name)
		}
		return nil
	})
	defer release()
	_ = request.Set("onupgradeneeded", upgrade) // result reports a request that could not be made.
	// Not cancellable: the upgrade could fire after its release.
	db, err := result(context.WithoutCancel(ctx), request)
	if thrown, ok := errors.AsType[*bridge.Error](err); ok && thrown.Name == "VersionError" {
		return db, errors.New("the stored crawls belong to a newer version of Spinneret; reload the page or update it")
	} else if err != nil {
		return db, fmt.Errorf("IndexedDB cannot be opened; allow this site to store data: %w", err)
	}
	s.db = db
	return db, errors.Join(db.Set("onversionchange", s.onClose), db.Set("onclose", s.onClose))
}

// read makes one request in a transaction of its own.
func (s *Store) read(ctx context.Context, from, method string, args ...any) (bridge.Value, error) {
	db, err := s.connect(ctx)
	if err != nil {
		return db, err
	}
	value, err := result(ctx, db.Call("transaction", from).Call("objectStore", from).Call(method, args...))
	if err == nil && !value.Truthy() {
		err = store.ErrNotFound
	}
	return value, err
}

// write runs one transaction. It commits as soon as its goroutine waits for
// anything else, so issue must only make requests.
func (s *Store) write(ctx context.Context, issue func(table func(string) bridge.Value) error) error {
	db, err := s.connect(ctx)
	if err != nil {
		return err
	}
	tx := db.Call("transaction", allStores(), "readwrite")
	if err := issue(func(name string) bridge.Value { return tx.Call("objectStore", name) }); err != nil {
		tx.Call("abort")
		return err
	}
	tx.Call("commit")
	return settle(ctx, tx, "oncomplete", "onabort")
}

func result(ctx context.Context, request bridge.Value) (bridge.Value, error) {
	if err := settle(ctx, request, "onsuccess", "onerror"); err != nil {
		return bridge.Value{}, err
	}
	return request.Get("result"), nil
}

// settle waits for one of two events of a request or a transaction.
func settle(ctx context.Context, target bridge.Value, success, failure string) error {
	promise, resolve, _ := bridge.Deferred()
	if err := cmp.Or(target.Set(success, resolve), target.Set(failure, resolve)); err != nil {
		return err
	}
	event := promise.Await(ctx)
	if event.Err() != nil || "on"+event.Get("type").Text() == success {
		return event.Err()
	}
	thrown := target.Get("error")
	if !thrown.Truthy() {
		return errors.New("the transaction was aborted")
	}
	if thrown.Get("name").Text() == "QuotaExceededError" {
		return store.ErrFull
	}
	return thrown.AsError()
}
