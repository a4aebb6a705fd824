// Package research answers a question from the web. Every quote is checked against the page that
// was read, and every claim against its quotes: by code, and then by a separate call of the model.
package research

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"awr/internal/base/schema"
	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/output"
	"awr/reader"
)

// maxQuestionTokens keeps room in every prompt for what is read.
const maxQuestionTokens = 4000

// Model names a chat model. An empty field comes from the environment or the provider.
type Model struct {
	Provider, Model, BaseURL, APIKey string
}

// Options tune a run. The zero value searches with the default engines and asks OpenAI.
type Options struct {
	Model Model
	// Engine names the search engine. "auto" is what is configured, or else the keyless ones.
	Engine string
	// Corpus is a folder of converted pages to search instead. Only URLs are then fetched.
	Corpus string
	// URLs are pages to start from. With them, only a named Engine or Corpus is searched.
	URLs []string
	// AllowPrivate lets links and results lead to loopback and private addresses. The origins
	// of URLs are always allowed.
	AllowPrivate bool
	// NoJudge leaves claims to the checks of code alone, which saves a call.
	NoJudge bool
	// Schema is a JSON Schema that [Result.Data] must fit.
	Schema []byte
	// Conversation sums up what led to the question. It is no evidence.
	Conversation string
	// FollowUp is the folder of a saved answer, whose evidence and pages this run may use.
	FollowUp string
	// Limits, if it is the zero value, is [DefaultLimits].
	Limits Limits
	// Reader says how pages are read. Render defaults to [reader.RenderIfEmpty], and Header
	// goes only to the origins of URLs, which must be one if it holds a credential.
	Reader reader.Options
	// OnEvent is told of each step, one at a time and in order.
	OnEvent func(Event)
}

// Run researches a question. If it fails or is cancelled once pages have been read, it returns
// the evidence so far together with an error of kind [output.Partial] or [output.Interrupted].
func Run(ctx context.Context, question string, options Options) (*Result, error) {
	question = text.Printable(question)
	if !text.HasWord(question) {
		return nil, output.Usage.Errorf("the question is empty")
	}
	if text.Tokens(question) > maxQuestionTokens {
		return nil, output.Usage.Errorf("the question is longer than %d tokens", maxQuestionTokens).WithHint("Shorten it.")
	}
	limits := cmp.Or(options.Limits, DefaultLimits())
	if err := limits.Validate(); err != nil {
		return nil, err
	}
	client, err := llm.New(llm.Config(options.Model))
	if err != nil {
		return nil, err
	}
	r := newRun(question, client, limits, options.OnEvent)
	if err := r.library.connect(ctx, options, r.notice); err != nil {
		return nil, err
	}
	if r.noJudge, r.conversation = options.NoJudge, text.Clip(text.Printable(options.Conversation), longestAnswer/5); options.Schema != nil {
		r.schema, err = schema.Read(options.Schema)
	}
	if options.FollowUp != "" && err == nil {
		r.earlier, err = r.library.loadEarlier(ctx, options.FollowUp)
	}
	if err != nil {
		return nil, err
	}
	return r.answer(ctx)
}

// model is the part of [llm.Client] that researchers use.
type model interface {
	Complete(context.Context, llm.Request) (llm.Reply, error)
}

// run is what all the researchers of one question share.
type run struct {
	question     string
	model        model
	limits       Limits
	budget       *budget
	library      *library
	started      time.Time
	noJudge      bool
	schema       *schema.Given
	earlier      *earlierAnswer
	conversation string
	// calls holds a token for each model call under way.
	calls chan struct{}
	// window is the most tokens in a prompt. It shrinks when the model's context overflows.
	window atomic.Int64
	// lastCall is how long the latest model call took, in nanoseconds.
	lastCall atomic.Int64
	// abort ends the whole tree, for a failure that no later call can escape.
	abort context.CancelCauseFunc

	eventLock sync.Mutex
	onEvent   func(Event)

	mu sync.Mutex
	// findings are all checked so far, and setbacks the searches and pages that failed.
	findings []finding
	setbacks []string
}

func newRun(question string, m model, limits Limits, onEvent func(Event)) *run {
	r := &run{
		question: question, model: m, limits: limits, onEvent: onEvent, started: time.Now(),
		budget: &budget{limits: limits}, calls: make(chan struct{}, limits.MaxParallel),
	}
	r.library = newLibrary(r.budget, question)
	r.window.Store(initialWindow)
	return r
}

func (r *run) answer(ctx context.Context) (*Result, error) {
	working, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	r.abort = abort

	lead := r.newLead()
	final, err := lead.work(working)
	switch err = cmp.Or(context.Cause(working), err); {
	case final != nil && ctx.Err() == nil:
		return r.compose(final, cmp.Or(lead.stoppedBy, stoppedByDone), false), nil
	case ctx.Err() != nil:
		return r.salvage(stoppedByInterrupt, "The run was interrupted."), output.Interrupted.Errorf("%w", ctx.Err())
	case err == nil && lead.children == 0:
		return r.salvage(lead.stoppedBy, "The limit "+lead.stoppedBy+" is too low for any research. Raise it."), nil
	case err == nil:
		return r.salvage(lead.stoppedBy, "The limit "+lead.stoppedBy+" left no room to write an answer."), nil
	case len(r.library.read()) == 0:
		return nil, err
	}
	partial := output.Partial.Errorf("the research stopped early: %w", err).WithHintOf(err)
	return r.salvage(stoppedByError, "The run failed: "+err.Error()), partial
}

func (r *run) keep(findings []finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.findings = mergeFindings(r.findings, findings)
}

func (r *run) noteSetback(setback string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.setbacks = append(r.setbacks, setback)
}
