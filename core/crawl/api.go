// Package crawl is what a crawl is, apart from how it is run: its options, the
// graph of what it found, and the log that stores that graph.
package crawl

// Options say what to crawl and how.
type Options struct {
	Depth          *int              `json:"depth,omitempty"`   // Link hops from the start, which is 0. Unlimited by default.
	MaxPages       int               `json:"maxPages"`          // URLs to request before stopping in state "limit". Default 100000.
	Concurrency    int               `json:"concurrency"`       // Requests at once, from 1 to 64. Default 8.
	Delay          float64           `json:"delay"`             // Least ms between requests to one host.
	Scope          Scope             `json:"scope"`             // Default "host".
	Include        []string          `json:"include,omitempty"` // Globs. If there are any, a page must match one.
	Exclude        []string          `json:"exclude,omitempty"` // Globs. A URL that matches one is skipped.
	Assets         bool              `json:"assets"`            // Fetch CSS, scripts, images and fonts on the same host. Default true.
	ExternalAssets bool              `json:"externalAssets"`    // Fetch them from other hosts too.
	External       bool              `json:"external"`          // Check links that leave the scope.
	Robots         bool              `json:"robots"`            // Obey robots.txt and nofollow. Default true.
	Sitemaps       bool              `json:"sitemaps"`          // Also start from the site's sitemaps.
	SkipTraps      bool              `json:"skipTraps"`         // Skip URLs that look endless. Default true.
	SkipRisky      bool              `json:"skipRisky"`         // With credentials, skip links that look like logging out or deleting. Default true.
	Headers        map[string]string `json:"headers,omitempty"` // Sent to the start origins only, and never stored.
	Auth           string            `json:"auth,omitempty"`    // "user:password" for basic authentication. Treated as headers are.
	Timeout        float64           `json:"timeout"`           // Ms for one whole response. Default 30000.
	Retries        int               `json:"retries"`           // Default 2.
	Cache          Cache             `json:"cache"`             // What to do about pages that an earlier crawl stored. Default "revalidate".
	Extract        map[string]string `json:"extract,omitempty"` // Field name to "selector" or "selector@attribute".
	Pattern        Pattern           `json:"pattern"`           // Default "queue".
	Transport      Transport         `json:"transport"`         // Default "auto".
}

// Scope is how far from the start URLs pages are followed.
type Scope string

// The scopes.
const (
	Host       Scope = "host"
	Folder     Scope = "folder"
	Subdomains Scope = "subdomains"
)

// Cache is how pages of earlier crawls are used.
type Cache string

// The cache modes.
const (
	Revalidate Cache = "revalidate"
	Reuse      Cache = "reuse"
	NoCache    Cache = "off"
)

// Pattern is the control-flow pattern that schedules the visits.
type Pattern string

// The patterns.
const (
	Queue      Pattern = "queue"
	Sequential Pattern = "sequential"
	Parallel   Pattern = "parallel"
	Limited    Pattern = "limited"
	CSP        Pattern = "csp"
	Actor      Pattern = "actor"
)

// Transport is what carries requests.
type Transport string

// The transports.
const (
	Auto   Transport = "auto"
	Direct Transport = "direct"
	Relay  Transport = "relay"
)

// Verdict is what became of a URL.
type Verdict string

// The verdicts.
const (
	OK        Verdict = "ok"
	Redirect  Verdict = "redirect"
	Broken    Verdict = "broken"
	Refused   Verdict = "refused"
	Unchecked Verdict = "unchecked"
	Skipped   Verdict = "skipped"
)

// A Page is the result for one URL.
type Page struct {
	URL         string              `json:"url"`
	Depth       int                 `json:"depth"`
	Status      int                 `json:"status"` // 0 when no response was seen.
	Verdict     Verdict             `json:"verdict"`
	Cause       Cause               `json:"cause,omitempty"`  // The reason, for programs.
	Reason      string              `json:"reason,omitempty"` // The reason, for people.
	Location    string              `json:"location,omitempty"`
	ContentType string              `json:"contentType,omitempty"`
	Bytes       int                 `json:"bytes"` // Decoded.
	Title       string              `json:"title,omitempty"`
	Ms          float64             `json:"ms"`                  // How long the response took.
	External    bool                `json:"external,omitempty"`  // Out of scope: checked, never expanded.
	Unchanged   bool                `json:"unchanged,omitempty"` // The same as in an earlier crawl.
	Data        map[string][]string `json:"data,omitempty"`
}

// State is where a crawl stands.
type State string

// The states. A crawl in any of them but "running" can be resumed.
const (
	Running   State = "running"
	Paused    State = "paused"
	Done      State = "done"
	Limit     State = "limit"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// A Summary describes a whole crawl, as far as it is stored.
type Summary struct {
	ID       string          `json:"id"`
	State    State           `json:"state"`
	Pages    int             `json:"pages"`
	Reason   string          `json:"reason,omitempty"`  // All the notices, as one text.
	Notices  []Notice        `json:"notices,omitempty"` // Why the crawl stopped, or saw less than it might have.
	Verdicts map[Verdict]int `json:"verdicts"`          // Pages by verdict. One with none is absent.

	URL     string   `json:"url"`    // The first start URL.
	Starts  int      `json:"starts"` // How many start URLs there are.
	Hosts   []string `json:"hosts"`  // The first hundred hosts in scope.
	Options Options  `json:"options"`
	// Login names the headers that the crawl was given. Their values are not stored, so a resume needs them again.
	Login []string `json:"login,omitempty"`
	// Imported crawls got their start URLs from a file. Only URL, which the user is shown, counts as one that they gave.
	Imported bool `json:"imported,omitempty"`

	Created  int64   `json:"created"`  // Ms since 1970.
	Elapsed  float64 `json:"elapsed"`  // Ms spent running.
	Size     int     `json:"size"`     // Bytes stored.
	Batches  int     `json:"batches"`  // Grows whenever anything is stored.
	Queued   int     `json:"queued"`   // URLs found and still to request.
	InFlight int     `json:"inFlight"` // Requests under way.
	Rate     float64 `json:"rate"`     // Pages a second, lately.
	Outside  int     `json:"outside"`  // Links out of scope that have not been checked.
	Budget   int     `json:"budget"`   // The count of requested URLs at which the crawl next stops.
}

// A Notice is something that the user should know about a whole crawl.
type Notice struct {
	Cause Cause  `json:"cause"`
	Text  string `json:"text"`
	URL   string `json:"url,omitempty"` // For "start-moved", where to start instead.
}

// Cause is why a URL or a crawl went as it did. Causes are stored, so they never change their spelling.
type Cause string

// The causes. Words turns one into a sentence.
const (
	BadStatus         Cause = "status"
	NoAddress         Cause = "dns"
	NoConnection      Cause = "connection"
	BadTLS            Cause = "tls"
	TimedOut          Cause = "timeout"
	CutShort          Cause = "cut"
	Garbled           Cause = "garbled"
	CORS              Cause = "cors"
	HiddenRedirect    Cause = "hidden-redirect"
	HeaderRefused     Cause = "header-refused"
	BadRedirect       Cause = "bad-redirect"
	RedirectLoop      Cause = "redirect-loop"
	TooManyRedirects  Cause = "too-many-redirects"
	TooLarge          Cause = "too-large"
	Unreadable        Cause = "unreadable"
	PrivateAddress    Cause = "private-address"
	ForbiddenAddress  Cause = "forbidden-address"
	Disallowed        Cause = "robots"
	RobotsUnavailable Cause = "robots-unavailable"
	RobotsUnseen      Cause = "robots-unseen"
	NoFollow          Cause = "nofollow"
	Excluded          Cause = "exclude"
	NotIncluded       Cause = "include"
	LongURL           Cause = "long-url"
	Trap              Cause = "trap"
	Risky             Cause = "risky"
	Shell             Cause = "shell"
	BadSitemap        Cause = "sitemap"
	PageLimit         Cause = "page-limit"
	DepthLimit        Cause = "depth-limit"
	StartMoved        Cause = "start-moved"
	RelayDown         Cause = "relay-down"
	HostDown          Cause = "host-down"
	LongWait          Cause = "long-wait"
	StorageFull       Cause = "storage-full"
	StorageFailed     Cause = "storage-failed"
	Interrupted       Cause = "interrupted"
	Internal          Cause = "internal"
)
