package tabserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"

	"awr/browser"
	"awr/internal/base/live"
	"awr/internal/pilot"
	"awr/output"
	"awr/reader"
)

// leaseCall asks for the current tab as a [pilot.Page]. The lease lasts as long as its request,
// so a client that is killed leaves no fence behind.
type leaseCall struct {
	URL   string
	Fence pilot.Fence
}

// pageCall is one call of a leased page.
type pageCall struct {
	Look    *reader.View
	Preview *browser.Action
	Do      *browser.Action
	// Watch goes with Do and Allow.
	Watch         pilot.Watch
	Allow, Refuse bool
	HandOff       string
}

// handOffNews is sent as a hand-off begins, and again with Error once it has ended.
type handOffNews struct{ LiveURL, Error string }

func (s *Server) lease(w http.ResponseWriter, r *http.Request) {
	page, err := s.takeTab(r)
	if err != nil {
		s.api.WriteError(w, err)
		return
	}
	defer page.Release()
	id := rand.Text()
	s.leases.Store(id, page)
	defer s.leases.Delete(id)
	sendNow(w, id)
	<-r.Context().Done()
}

func (s *Server) takeTab(r *http.Request) (*pilot.TabPage, error) {
	var call leaseCall
	if err := readCall(r, &call); err != nil {
		return nil, err
	}
	b, err := s.api.Service.Profile(profileOf(r))
	if err != nil {
		return nil, err
	}
	return pilot.NewTabPage(r.Context(), b.Browser, "", call.URL, call.Fence)
}

func sendNow(w http.ResponseWriter, value any) {
	_ = json.NewEncoder(w).Encode(value) // The client may have left.
	_ = http.NewResponseController(w).Flush()
}

func (s *Server) usePage(w http.ResponseWriter, r *http.Request) {
	var (
		call  pageCall
		reply any
	)
	leased, _ := s.leases.Load(r.PathValue("lease"))
	page, isLeased := leased.(*pilot.TabPage)
	err := readCall(r, &call)
	switch {
	case err != nil:
	case !isLeased:
		err = output.Crashed.Errorf("the browser's server has restarted")
	case call.Look != nil:
		reply, err = page.Look(r.Context(), *call.Look)
	case call.Preview != nil:
		reply, err = page.Preview(r.Context(), *call.Preview)
	case call.Do != nil:
		reply, err = page.Do(r.Context(), *call.Do, call.Watch)
	case call.Allow:
		reply, err = page.Allow(r.Context(), call.Watch)
	case call.Refuse:
		page.Refuse(r.Context())
	default:
		var ending handOffNews
		if err := page.HandOff(r.Context(), call.HandOff, func(liveURL string) { sendNow(w, handOffNews{LiveURL: liveURL}) }); err != nil {
			ending.Error = err.Error()
		}
		reply = ending
	}
	if err != nil {
		s.api.WriteError(w, err)
		return
	}
	sendNow(w, reply)
}

// Page is the server's current tab, as [pilot.TabPage] is a tab of this process.
type Page struct {
	client *Client
	path   string
	// Release ends the lease.
	Release func()
}

// Page leases the current tab, after loading an address in it unless that is empty.
func (c *Client) Page(ctx context.Context, address string, fence pilot.Fence) (*Page, error) {
	ctx, release := context.WithCancel(ctx)
	page, leased := &Page{client: c, Release: release}, make(chan error, 2)
	go func() {
		leased <- c.Call(ctx, http.MethodPost, "/pilot", nil, leaseCall{address, fence}, replyStream(func(replies *json.Decoder) error {
			var id string
			err := replies.Decode(&id)
			page.path = "/pilot/" + id
			leased <- err
			<-ctx.Done()
			return nil
		}))
	}()
	if err := <-leased; err != nil {
		release()
		return nil, err
	}
	return page, nil
}

// Look implements [pilot.Page].
func (p *Page) Look(ctx context.Context, view reader.View) (sight *pilot.Observation, err error) {
	err = p.client.Call(ctx, http.MethodPost, p.path, nil, pageCall{Look: &view}, &sight)
	return sight, err
}

// Preview implements [pilot.Page].
func (p *Page) Preview(ctx context.Context, action browser.Action) (preview *live.Preview, err error) {
	err = p.client.Call(ctx, http.MethodPost, p.path, nil, pageCall{Preview: &action}, &preview)
	return preview, err
}

// Do implements [pilot.Page].
func (p *Page) Do(ctx context.Context, action browser.Action, watch pilot.Watch) (progress *pilot.Progress, err error) {
	err = p.client.Call(ctx, http.MethodPost, p.path, nil, pageCall{Do: &action, Watch: watch}, &progress)
	return progress, err
}

// Allow implements [pilot.Page].
func (p *Page) Allow(ctx context.Context, watch pilot.Watch) (progress *pilot.Progress, err error) {
	err = p.client.Call(ctx, http.MethodPost, p.path, nil, pageCall{Allow: true, Watch: watch}, &progress)
	return progress, err
}

// Refuse implements [pilot.Page].
func (p *Page) Refuse(ctx context.Context) {
	_ = p.client.Call(ctx, http.MethodPost, p.path, nil, pageCall{Refuse: true}, new(any)) // The end of the lease refuses too.
}

// HandOff is as [pilot.TabPage.HandOff].
func (p *Page) HandOff(ctx context.Context, message string, show func(liveURL string)) error {
	return p.client.Call(ctx, http.MethodPost, p.path, nil, pageCall{HandOff: message}, replyStream(func(replies *json.Decoder) error {
		var news handOffNews
		err := replies.Decode(&news)
		if err == nil && news.Error == "" {
			show(news.LiveURL)
			err = replies.Decode(&news)
		}
		if news.Error != "" {
			return output.Failed.Errorf("%s", news.Error)
		}
		return err
	}))
}
