package live

// The reasons for which a [Handoff] ends.
const (
	HandoffDone      = "done"
	HandoffClosed    = "page_closed"
	HandoffExpired   = "expired"
	HandoffCancelled = "cancelled"
)

// Handoff is a time during which a person has the browser.
type Handoff interface {
	// URL is where the person can see and use a browser that has no window. It holds a secret
	// token, and is empty if there is a window.
	URL() string
	// Ended is closed once the hand-off is over, and the browser is free to use.
	Ended() <-chan struct{}
	// Outcome returns why the hand-off ended, or "" if it has not, and the person's last address.
	Outcome() (reason, lastURL string)
	// Cancel takes the browser back, unless the hand-off has ended.
	Cancel()
}
