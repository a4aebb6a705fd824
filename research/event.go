package research

import "time"

// Event is one step of a run.
type Event struct {
	Time time.Time `json:"time"`
	// Kind is "start" or "end" of a researcher, "call" of the model, "search" or "open" and then
	// "searched" or "opened", or "notice", which tells the user where queries go.
	Kind string `json:"kind"`
	// Researcher is "0" for the lead, "1" for its first child, "1.2" for that one's second.
	Researcher string `json:"researcher"`
	Depth      int    `json:"depth"`
	// Text is the task, the action chosen, the query, the address or the outcome.
	Text string `json:"text"`
	// Failure says why a search or a page came to nothing.
	Failure string `json:"failure,omitempty"`
	// Messages, Reply and Usage belong to a call.
	Messages []Message `json:"messages,omitempty"`
	Reply    string    `json:"reply,omitempty"`
	Usage    *Usage    `json:"usage,omitempty"`
	// TotalTokens is what the whole run has used so far.
	TotalTokens int `json:"totalTokens"`
}

// Message is one turn of a prompt.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (r *run) emit(event Event) {
	if r.onEvent == nil {
		return
	}
	r.eventLock.Lock()
	defer r.eventLock.Unlock()
	event.Time, event.TotalTokens = time.Now(), r.budget.usage().TotalTokens
	r.onEvent(event)
}

func (r *run) notice(message string) {
	r.emit(Event{Kind: "notice", Researcher: leadName, Text: message})
}

func (s *researcher) tellOutcome(kind, what string, err error) {
	event := Event{Kind: kind, Researcher: s.name, Depth: s.depth, Text: what}
	if err != nil {
		event.Failure = tidyNote(err.Error())
	}
	s.emit(event)
}

func (s *researcher) tell(kind, what string) {
	s.emit(Event{Kind: kind, Researcher: s.name, Depth: s.depth, Text: what})
}
