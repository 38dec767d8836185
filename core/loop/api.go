package loop

// A Host is the kind of event loop to model.
type Host string

// The hosts.
const (
	Browser Host = "browser"
	Node    Host = "node"
)

// A Place is somewhere that a job or a function can be.
type Place string

// The places. The first three belong to the JavaScript engine.
const (
	Stack      Place = "stack"
	Microtasks Place = "microtasks"
	Ticks      Place = "ticks"

	WebAPIs       Place = "apis"
	Tasks         Place = "tasks"
	Frames        Place = "frames"
	IdleCallbacks Place = "idle"

	TimerHeap    Place = "timers"
	Pool         Place = "pool"
	PoolBacklog  Place = "backlog"
	Kernel       Place = "kernel"
	PendingQueue Place = "pending"
	PollQueue    Place = "poll"
	CheckQueue   Place = "check"
	CloseQueue   Place = "close"
)

// A Phase is the part of its turn that a loop is in.
type Phase string

// The phases: outside the loop, then a browser's, then Node's.
const (
	PhaseScript Phase = "script"
	PhaseExit   Phase = "exit"

	PhaseTask       Phase = "task"
	PhaseMicrotasks Phase = "microtasks"
	PhaseRender     Phase = "render"
	PhaseIdle       Phase = "idle"

	PhaseTimers  Phase = "timers"
	PhasePending Phase = "pending"
	PhasePrepare Phase = "prepare"
	PhasePoll    Phase = "poll"
	PhaseCheck   Phase = "check"
	PhaseClose   Phase = "close"
)

// An Op is something that a program asks of its host.
type Op string

// The operations: of both hosts, then a browser's, then Node's.
const (
	OpTimer   Op = "timer"
	OpFetch   Op = "fetch"
	OpMessage Op = "message"
	OpCancel  Op = "cancel"

	OpInterval Op = "interval"
	OpTask     Op = "task"
	OpInput    Op = "input"
	OpFrame    Op = "frame"
	OpPaint    Op = "paint"
	OpIdle     Op = "idle"

	OpImmediate Op = "immediate"
	OpWork      Op = "work"
	OpDefer     Op = "defer"
	OpClose     Op = "close"
	OpHold      Op = "hold"
	OpRef       Op = "ref"
	OpUnref     Op = "unref"
)

// Setup chooses a model.
type Setup struct {
	Host Host `json:"host"`
	// The program is an ES module.
	Module bool `json:"module"`
	// The races, numbered from 1, that go the less usual way.
	Flips []int `json:"flips"`
}

// A Request is one call that the program made to its host.
type Request struct {
	Op Op `json:"op"`
	// Names the job. A request for a job that is still waiting replaces it.
	ID int `json:"id"`
	// The step of the trace that made the call.
	Step int `json:"step"`
	// The clock at the call. All times are in milliseconds.
	At    float64 `json:"at"`
	Delay float64 `json:"delay,omitempty"`
	Label string  `json:"label,omitempty"`
	// What a fetch asks for.
	Path string `json:"path,omitempty"`
}

// A Report says what the program did since the last Turn.
type Report struct {
	Now      float64   `json:"now"`
	Requests []Request `json:"requests"`
	// The trace is full, so the Turn needs no moves or events.
	Quiet bool `json:"quiet,omitempty"`
}

// A Move takes a job from wherever it was to a place, or to none when it runs or is cancelled.
type Move struct {
	ID   int    `json:"id"`
	To   Place  `json:"to,omitempty"`
	Note string `json:"note,omitempty"`
	// The jobs in a place leave in order of rank, then of arrival.
	Rank float64 `json:"rank,omitempty"`
	// The step of the request that caused it, outside an Event.
	Step int `json:"step,omitempty"`
}

// An Event is a step that the loop itself takes.
type Event struct {
	Time  float64 `json:"time"`
	Phase Phase   `json:"phase"`
	Why   string  `json:"why"`
	// The number of the race that this step settles.
	Race  int    `json:"race,omitempty"`
	Moves []Move `json:"moves,omitempty"`
}

// A Turn is what the loop does up to the start of its next job.
type Turn struct {
	// What the report's requests led to.
	Moves []Move `json:"moves,omitempty"`
	// If there is a job to run, the last event starts it.
	Events []Event `json:"events,omitempty"`
	Time   float64 `json:"time"`
	// The job to run, or none if there is nothing left to do.
	Run int `json:"run,omitempty"`
	// Another timer or immediate is ready in this phase.
	More bool `json:"more,omitempty"`
	// There is nothing to do, but an open handle keeps the loop waiting for ever.
	Stuck bool `json:"stuck,omitempty"`
	// The answer, if the job is a fetch.
	Page *Page `json:"page,omitempty"`
}

// A Page is an answer of the simulated network.
type Page struct {
	Status  int     `json:"status"`
	Type    string  `json:"type"`
	Body    string  `json:"body"`
	Latency float64 `json:"-"`
}
