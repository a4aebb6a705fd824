package service

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"awr/internal/base/text"
	"awr/output"
	"awr/research"
)

// mostInquiries is how many are kept, running or ended.
const mostInquiries = 50

// Inquiry is research that outlasts the call that began it.
type Inquiry struct {
	ID      string
	Started time.Time
	// Stop ends it early, with the evidence so far.
	Stop func()

	asked string

	mu     sync.Mutex
	events []research.Event
	// told counts the events that a follower has had. news is closed and replaced at each change.
	told                  int
	news                  chan struct{}
	hasEnded, isCollected bool
	result                *research.Result
	err                   error
}

// Inquire starts research. Until its answer is collected, the same question gives the same
// inquiry, since a caller who was cut off has no ID.
func (s *Service) Inquire(query string, urls []string) (*Inquiry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked := fmt.Sprintf("%q %q", query, urls)
	for _, q := range s.inquiries {
		if _, isCollected := q.state(); q.asked == asked && !isCollected {
			return q, nil
		}
	}
	if len(s.inquiries) == mostInquiries {
		oldest := slices.IndexFunc(s.inquiries, func(q *Inquiry) bool { hasEnded, _ := q.state(); return hasEnded })
		if oldest < 0 {
			return nil, output.Conflict.Errorf("%d questions are being researched already", mostInquiries).WithHint("Wait for one, or stop it.")
		}
		s.inquiries = slices.Delete(s.inquiries, oldest, oldest+1)
	}
	ctx, stop := context.WithCancel(context.Background())
	q := &Inquiry{ID: "r" + strings.ToLower(rand.Text()[:8]), Started: s.Now(), Stop: stop, asked: asked, news: make(chan struct{})}
	s.inquiries = append(s.inquiries, q)
	go func() {
		defer stop()
		var result *research.Result
		err := s.Call(ctx, func(ctx context.Context) (err error) {
			result, err = s.Research(ctx, Question{Query: query, URLs: urls, OnEvent: q.note})
			return err
		})
		if result != nil {
			result.Pages = nil // They are large, and nobody can ask for them.
		}
		q.change(func() { q.result, q.err, q.hasEnded = result, err, true })
	}()
	return q, nil
}

// Inquiry finds one by its ID.
func (s *Service) Inquiry(id string) (*Inquiry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.inquiries, func(q *Inquiry) bool { return q.ID == id }); at >= 0 {
		return s.inquiries[at], nil
	}
	return nil, output.NotFound.Errorf("no research has the ID %q", text.Clip(id, 40)).WithHint("The last %d are kept while the server runs. Ask the question again.", mostInquiries)
}

func (q *Inquiry) state() (hasEnded, isCollected bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.hasEnded, q.isCollected
}

func (q *Inquiry) change(apply func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	apply()
	close(q.news)
	q.news = make(chan struct{})
}

func (q *Inquiry) note(event research.Event) {
	q.change(func() {
		q.events = append(q.events, research.Event{Kind: event.Kind, Text: text.Clip(text.Line(event.Text), 200)})
	})
}

// Follow tells of the events that nobody has had yet, numbered from 1, until the inquiry or ctx ends.
func (q *Inquiry) Follow(ctx context.Context, tell func(number int, event research.Event)) (hasEnded bool) {
	for {
		q.mu.Lock()
		told, events, news, hasEnded := q.told, q.events[q.told:], q.news, q.hasEnded
		q.told = len(q.events)
		q.mu.Unlock()
		for i, event := range events {
			tell(told+i+1, event)
		}
		if hasEnded {
			return true
		}
		select {
		case <-news:
		case <-ctx.Done():
			return false
		}
	}
}

// Collect returns what [Service.Research] did, once the inquiry has ended.
func (q *Inquiry) Collect() (*research.Result, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.isCollected = true
	return q.result, q.err
}
