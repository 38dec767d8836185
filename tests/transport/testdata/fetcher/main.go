//go:build js && wasm

// Command fetcher lets a test call the transports, with no spider in between.
package main

import (
	"context"
	"errors"
	"sync/atomic"

	"spinneret/core/fetch"
	"spinneret/core/flow"
	"spinneret/wasm/bridge"
	"spinneret/wasm/transport"
)

type order struct {
	Mode    string
	Request fetch.Request
	Times   int // For "many".
}

type outcome struct {
	fetch.Response
	Body    string
	Size    int
	Hash    uint64 `json:",string"`
	Spooled bool
	Failure *fetch.Failure
}

type spool struct{}

func (spool) Write([]byte) error                      { return nil }
func (spool) ReadAll(context.Context) ([]byte, error) { return nil, nil }

func main() {
	transports := transport.New(func() fetch.Spool { return spool{} })
	bridge.Serve(map[string]bridge.Handler{
		"one": bridge.Method(func(ctx context.Context, o order) (outcome, error) {
			fetcher, err := transports.For(ctx, o.Mode)
			if err != nil {
				return outcome{}, err
			}
			res, err := fetcher.Fetch(ctx, &o.Request)
			if failure, ok := errors.AsType[*fetch.Failure](err); ok {
				return outcome{Failure: failure}, nil
			} else if err != nil {
				return outcome{}, err
			}
			body := &res.Body
			return outcome{*res, string(body.Bytes), body.Size, body.Hash(), body.Spool != nil, nil}, nil
		}),
		"many": bridge.Method(func(ctx context.Context, o order) (outcome, error) {
			fetcher, err := transports.For(ctx, o.Mode)
			if err != nil {
				return outcome{}, err
			}
			var size atomic.Int64
			err = flow.EachLimit(ctx, make([]int, o.Times), 32, func(ctx context.Context, _ int) error {
				res, err := fetcher.Fetch(ctx, &o.Request)
				if err == nil {
					size.Add(int64(res.Body.Size))
				}
				return err
			})
			return outcome{Size: int(size.Load())}, err
		}),
	})
}
