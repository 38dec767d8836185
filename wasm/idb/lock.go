//go:build js && wasm

package idb

import (
	"context"
	"errors"

	"spinneret/core/store"
	"spinneret/wasm/bridge"
)

// lockPatience is how many ms to wait for a lock. The browser frees one a moment
// after its holder has let go or died, so "if available" would refuse too often.
const lockPatience = 750

func locks() bridge.Value { return bridge.Global("navigator").Get("locks") }

func (s *Store) lockName(id string) string { return s.name + "/" + id }

// Lock implements store.Store.
func (s *Store) Lock(ctx context.Context, id string) (func(), error) {
	granted, grant, refuse := bridge.Deferred()
	held, unlock, _ := bridge.Deferred()
	hold, release := bridge.Func(func([]bridge.Value) any {
		grant.Invoke(true)
		return held
	})
	defer release()
	options := bridge.Object{"signal": bridge.Global("AbortSignal").Call("timeout", lockPatience)}
	released := locks().Call("request", s.lockName(id), options, hold).Call("catch", refuse)
	if err := released.Err(); err != nil {
		return nil, err
	}
	// Not cancellable: hold could fire after its release.
	err := granted.Await(context.WithoutCancel(ctx)).Err()
	if thrown, ok := errors.AsType[*bridge.Error](err); ok && (thrown.Name == "TimeoutError" || thrown.Name == "AbortError") {
		// On a busy machine the time can run out with nobody in the way.
		if locked, err := s.Locked(ctx, id); err == nil && !locked {
			return s.Lock(ctx, id)
		}
		return nil, store.ErrLocked
	}
	return func() {
		unlock.Invoke()
		// A worker that is ended before the browser has heard keeps the lock until it is torn down.
		released.Await(context.WithoutCancel(ctx))
	}, err
}

// Locked implements store.Store.
func (s *Store) Locked(ctx context.Context, id string) (bool, error) {
	held := locks().Call("query").Await(ctx).Get("held")
	for _, lock := range held.Items() {
		if lock.Get("name").Text() == s.lockName(id) {
			return true, nil
		}
	}
	return false, held.Err()
}
