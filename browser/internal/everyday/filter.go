package everyday

import (
	"encoding/json"
	"slices"
	"sync"
)

// The filter's own calls have IDs that the client never reaches.
const ownCall, lastCall = 1 << 30, 1<<30 + 1

// refused would undo what the user has.
var refused = []string{"Browser.close", "Storage.clearCookies", "Network.clearBrowserCookies"}

// message is one of the DevTools protocol.
type message struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     any             `json:"error,omitempty"`
}

// filter hides the user's tabs. Playwright would attach to each, run its scripts there, answer
// their dialogs, and wait for those that the browser has frozen.
type filter struct {
	toBrowser, toClient func([]byte)

	mu sync.Mutex
	// own has the targets that the client made, and those that they opened.
	own map[string]bool
	// creating has the calls for a tab that are not answered yet. A tab attaches before that answer
	// says whose it is, so it is held until then.
	creating map[int]bool
	held     [][]byte
	closed   chan struct{}
}

func newFilter(toBrowser, toClient func([]byte)) *filter {
	return &filter{toBrowser: toBrowser, toClient: toClient, own: map[string]bool{}, creating: map[int]bool{}, closed: make(chan struct{})}
}

func encode(value any) []byte {
	encoded, _ := json.Marshal(value) // It is plain data.
	return encoded
}

func (f *filter) call(session, method string, parameters map[string]any) {
	f.toBrowser(encode(message{ID: ownCall, SessionID: session, Method: method, Params: encode(parameters)}))
}

func (f *filter) fromClient(raw []byte) {
	var m message
	_ = json.Unmarshal(raw, &m) // The browser refuses what is not sound.
	switch {
	case slices.Contains(refused, m.Method):
		f.toClient(encode(message{ID: m.ID, SessionID: m.SessionID, Error: map[string]string{"message": "awr does not do that to your own browser"}}))
		return
	case m.Method == "Target.createTarget" && m.SessionID == "":
		parameters := map[string]any{"background": true} // The user keeps the tab that they are in.
		_ = json.Unmarshal(m.Params, &parameters)
		m.Params = encode(parameters)
		raw = encode(m)
		f.mu.Lock()
		f.creating[m.ID] = true
		f.mu.Unlock()
	}
	f.toBrowser(raw)
}

func (f *filter) fromBrowser(raw []byte) {
	var m message
	_ = json.Unmarshal(raw, &m)
	if m.SessionID != "" && m.ID < ownCall {
		f.toClient(raw)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case m.ID == lastCall:
		close(f.closed)
	case m.ID == ownCall:
	case f.creating[m.ID]:
		var created struct{ TargetID string }
		if _ = json.Unmarshal(m.Result, &created); created.TargetID != "" {
			f.own[created.TargetID] = true
		}
		delete(f.creating, m.ID)
		f.held = slices.DeleteFunc(f.held, f.place)
		f.toClient(raw)
	case m.Method != "Target.attachedToTarget":
		f.toClient(raw)
	case !f.place(raw):
		f.held = append(f.held, raw)
	}
}

// place shows an attached target to the client or lets it go, and reports whether it could tell which.
func (f *filter) place(raw []byte) bool {
	var event struct {
		Params struct {
			SessionID  string
			TargetInfo struct{ TargetID, OpenerID, Type string }
		}
	}
	_ = json.Unmarshal(raw, &event)
	switch session, target := event.Params.SessionID, event.Params.TargetInfo; {
	case target.Type == "browser":
		f.toClient(raw)
	case f.own[target.TargetID] || f.own[target.OpenerID]:
		f.own[target.TargetID] = true
		// A tab in the background would otherwise draw nothing, and run its timers late.
		f.call(session, "Emulation.setFocusEmulationEnabled", map[string]any{"enabled": true})
		// It would give no screenshot either, unless it is being filmed.
		f.call(session, "Page.startScreencast", map[string]any{"format": "jpeg", "maxWidth": 16, "maxHeight": 16})
		f.toClient(raw)
	case target.Type == "page" && len(f.creating) > 0:
		return false
	default:
		f.call(session, "Runtime.runIfWaitingForDebugger", map[string]any{})
		f.call("", "Target.detachFromTarget", map[string]any{"sessionId": session})
	}
	return true
}

// closeTabs returns a channel that is closed once the browser has taken the calls. It is called once.
func (f *filter) closeTabs() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	for target := range f.own {
		f.call("", "Target.closeTarget", map[string]any{"targetId": target})
	}
	f.toBrowser(encode(message{ID: lastCall, Method: "Browser.getVersion"}))
	return f.closed
}
