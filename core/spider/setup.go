package spider

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/scope"
	"spinneret/core/weburl"
)

// newFrontier checks a task, and creates or loads its crawl.
func newFrontier(ctx context.Context, env Env, task Task) (_ *frontier, err error) {
	f := &frontier{parked: map[string][]crawl.ID{}, sitemaps: map[string]bool{}}
	fresh := len(task.Start) > 0
	if fresh {
		f.Writer = crawl.Create(env.Store, task.ID, crawl.Defaults(), env.Clock.Now())
	} else if f.Writer, err = crawl.Edit(ctx, env.Store, task.ID); err != nil {
		return nil, err
	}
	options, err := f.Summary.Options.With(task.Options)
	if err != nil {
		return nil, err
	}
	if !fresh && !maps.Equal(options.Extract, f.Summary.Options.Extract) {
		return nil, errors.New("option extract: a resume cannot change the fields; apply them to the stored crawl instead")
	}
	if len(options.Extract) > 0 { // Only the parser knows selectors.
		if _, err := env.Parser.Parse(ctx, document.Input{Fields: options.Extract}); err != nil {
			return nil, fmt.Errorf("option extract: %w", err)
		}
	}
	if f.include, err = scope.Compile(options.Include); err != nil {
		return nil, fmt.Errorf("option include: %w", err)
	}
	if f.exclude, err = scope.Compile(options.Exclude); err != nil {
		return nil, fmt.Errorf("option exclude: %w", err)
	}
	login := task.Login
	if login == nil {
		login = new(Login)
	}
	if err := f.addStarts(task.Start, login); err != nil {
		return nil, err
	}
	if err := login.update(options, &f.Summary); err != nil {
		return nil, err
	}
	if options.MaxPages != f.Summary.Options.MaxPages || fresh {
		f.Summary.Budget = options.MaxPages
	} else if f.Summary.State == crawl.Limit && !task.Narrow {
		f.Summary.Budget += options.MaxPages
	}
	options.External = options.External || task.CheckExternal
	f.Summary.Options, f.scope, f.access = options, scope.New(options.Scope), access{}
	for _, n := range f.Nodes {
		if n.Marks&crawl.Start != 0 && (!f.Summary.Imported || n.URL == f.Summary.URL) {
			f.access.grant(weburl.Origin(n.URL), login)
		}
	}
	return f, nil
}

func (f *frontier) addStarts(typed []string, login *Login) error {
	for _, text := range typed {
		url, err := weburl.Typed(text)
		if err != nil {
			return fmt.Errorf("start URL: %w", err)
		}
		if len(url.Href) > maxURL {
			return fmt.Errorf("start URL %.60s…: %s", url.Href, crawl.LongURL.Words(""))
		}
		login.takeFrom(url)
		if id := f.Intern(url.Href); f.Nodes[id].Marks == 0 {
			f.SetPlace(id, crawl.Place{Parent: crawl.None, Marks: crawl.Start})
			f.Summary.Starts++
		}
		f.Summary.URL = f.Nodes[0].URL
	}
	return nil
}
