package live

import (
	"context"
	"net/http"
	"time"
)

// Held is a confirm or prompt dialog, or a request that has not left the browser.
type Held struct {
	IsDialog bool
	Message  string

	Method, URL, Body string
}

// Progress is how far a supervised action has come.
type Progress struct {
	// Held is set if the action waits for an answer.
	Held *Held
	// Writes are the requests but GETs that have left so far.
	Writes []Held
	// Unanswered are the writes and page loads whose fate is unknown: the server is silent or has failed.
	Unanswered []Held
}

// Exchange is a fetch or XHR request with its reply, credentials included. Status is 0 if none came.
type Exchange struct {
	Time        time.Time
	Method, URL string
	Header      http.Header
	Body        string
	Status      int
	ReplyType   string
	Reply       string
}

// Recording holds the fetch and XHR traffic of a tab and its frames, in memory.
type Recording interface {
	// Exchanges returns what was recorded so far, after a short wait for replies that are under
	// way. missed counts the requests and bodies for which there was no room.
	Exchanges(ctx context.Context) (exchanges []Exchange, missed int)
	// Stop ends the recording and forgets it.
	Stop()
}
