package spider

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/robots"
	"spinneret/core/weburl"
)

var causes = map[fetch.Fault]crawl.Cause{
	fetch.DNS: crawl.NoAddress, fetch.Connect: crawl.NoConnection, fetch.TLS: crawl.BadTLS, fetch.Timeout: crawl.TimedOut,
	fetch.Cut: crawl.CutShort, fetch.Garbled: crawl.Garbled, fetch.Opaque: crawl.CORS, fetch.Unfollowed: crawl.HiddenRedirect,
	fetch.Unsent: crawl.HeaderRefused, fetch.Private: crawl.PrivateAddress, fetch.Forbidden: crawl.ForbiddenAddress,
}

// fail makes a failure the job's result, unless the fault is the network's.
func (j *job) fail(ctx context.Context, v *visit, failure *fetch.Failure) {
	rec := &v.record
	rec.Verdict, rec.Cause, rec.Detail = crawl.Broken, causes[failure.Fault], failure.Detail
	switch {
	case failure.Fault == fetch.Private || failure.Fault == fetch.Forbidden:
		rec.Verdict, rec.Timing = crawl.Skipped, crawl.Timing{}
	case failure.Direct:
		rec.Verdict = crawl.Unchecked
	}
	if isNetwork(failure) {
		j.checkForOutage(ctx)
	}
}

// accept makes a response the job's result.
func (j *job) accept(v *visit, response *fetch.Response) {
	rec, header := &v.record, response.Header
	rec.Verdict, rec.Status, rec.ContentType = crawl.OK, response.Status, header.Get("content-type")
	if rec.Size = response.Body.Size; j.check || response.Oversize {
		rec.Size, _ = strconv.Atoi(header.Get("content-length"))
		rec.Size = max(rec.Size, 0)
	}
	if response.SetCookie {
		rec.Flags |= crawl.SetCookie
	}
	if response.Landed != j.URL() {
		v.landed = response.Landed
	}
	v.note = &crawl.Note{Header: header}

	switch status := response.Status; {
	case status == 401 || status == 403 || status == 429 || status == 999:
		rec.Verdict, rec.Cause, rec.Detail = crawl.Refused, crawl.BadStatus, strconv.Itoa(status)
	case status >= 400 || status < 200:
		rec.Verdict, rec.Cause, rec.Detail = crawl.Broken, crawl.BadStatus, strconv.Itoa(status)
	case isRedirect(response):
		j.acceptRedirect(v, header.Values("location"))
	case j.check || status >= 300:
	case response.Oversize:
		if rec.Cause = crawl.TooLarge; document.KindOf(rec.ContentType, nil) != document.Other {
			rec.Verdict = crawl.Unchecked // It may have links that we have not seen.
		}
	default:
		v.body, v.keep = response.Body, true
		rec.Hash, rec.Kind = v.body.Hash(), document.KindOf(rec.ContentType, v.body.Bytes)
	}
}

func isRedirect(response *fetch.Response) bool {
	switch response.Status {
	case 301, 302, 303, 307, 308:
		return true
	}
	return response.Status == 300 && response.Header.Get("location") != ""
}

func (j *job) acceptRedirect(v *visit, locations []string) {
	rec := &v.record
	if len(locations) == 0 {
		rec.Verdict, rec.Cause = crawl.Broken, crawl.BadRedirect
		return
	}
	to, err := weburl.Resolve(j.URL(), locations[0])
	switch {
	case errors.Is(err, weburl.ErrScheme): // To an app or a mailbox, say.
		rec.Verdict, rec.Location = crawl.Redirect, locations[0]
	case err != nil:
		rec.Verdict, rec.Cause, rec.Detail = crawl.Broken, crawl.BadRedirect, locations[0]
	default:
		rec.Verdict, rec.Location, v.targets = crawl.Redirect, to.Href, []document.Target{{URL: to.Href}}
		if to.Fragment != "" {
			rec.Location += "#" + to.Fragment
		}
	}
}

// readDocument has the parser read a body, and adds what the headers say.
func (j *job) readDocument(ctx context.Context, v *visit, body []byte) error {
	url, rec := cmp.Or(v.landed, j.URL()), &v.record
	result, err := j.run.Parser.Parse(ctx, document.Input{URL: url, ContentType: rec.ContentType, Body: body, Fields: j.run.options.Extract})
	if err != nil {
		return err
	}
	noFollow, noIndex := robots.Directives(v.note.Header.Values("x-robots-tag"))
	result.NoFollow, result.NoIndex = result.NoFollow || noFollow, result.NoIndex || noIndex
	if refresh := v.note.Header.Get("refresh"); refresh != "" {
		if ref, ok := document.Refresh(refresh); ok {
			if to, err := weburl.Resolve(url, ref); err == nil {
				result.Targets = append(result.Targets, document.Target{URL: to.Href, Roles: document.Navigation})
				result.Shell = false
			}
		}
	}
	rec.Describe(result)
	v.targets, v.note.Outline = result.Targets, result.Outline
	return nil
}
