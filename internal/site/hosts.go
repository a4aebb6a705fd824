package site

import (
	"net/http"
	"sync"
	"time"

	"awr/internal/base/web"
	"awr/internal/base/weburl"
	"awr/output"
)

// maxPause is the longest Retry-After that is waited out. While a longer one lasts, the
// host's pages fail without a request.
const maxPause = 2 * time.Minute

// hostOf names the server of an address. Local sources share the name "".
func hostOf(address string) string {
	canonical, _ := weburl.Normalize(address)
	return weburl.Origin(canonical)
}

// job is a source that waits its turn.
type job struct {
	position int
	// refusals counts the times that a server was too busy for it.
	refusals int
}

// queue holds the jobs of one host.
type queue struct {
	host string
	jobs []job
	// spare is how many more turns the host may hold.
	spare int
}

// schedule deals out jobs so that hosts take turns. A host holds a limited number of
// turns, each in line, with a worker, or set aside during a pause. So no worker ever waits
// for one host while another has work.
type schedule struct {
	mu      sync.Mutex
	changed sync.Cond
	line    []*queue
	pauses  map[string]time.Time
	left    int // Jobs that are not finished.
}

func newSchedule() *schedule {
	s := &schedule{pauses: map[string]time.Time{}}
	s.changed.L = &s.mu
	return s
}

// add queues a job. It comes before any call of next.
func (s *schedule) add(q *queue, j job) {
	q.jobs = append(q.jobs, j)
	s.left++
	s.grant(q)
}

// grant gives a host one more turn, unless it is at its limit.
func (s *schedule) grant(q *queue) {
	if q.spare > 0 {
		q.spare--
		s.line = append(s.line, q)
		s.changed.Broadcast()
	}
}

// next waits for a job that may start, and reports false when none is left.
func (s *schedule) next() (*queue, job, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.left > 0 {
		if len(s.line) == 0 {
			s.changed.Wait()
			continue
		}
		q := s.line[0]
		s.line = s.line[1:]
		if len(q.jobs) == 0 {
			q.spare++
			continue
		}
		if wait := time.Until(s.pauses[q.host]); wait > 0 && wait <= maxPause {
			time.AfterFunc(wait, func() { s.release(q, 0) })
			continue
		}
		j := q.jobs[0]
		q.jobs = q.jobs[1:]
		return q, j, true
	}
	return nil, job{}, false
}

// release puts a turn back in line, and counts the jobs that were finished with it.
func (s *schedule) release(q *queue, finished int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.line = append(s.line, q)
	s.left -= finished
	s.changed.Broadcast()
}

// postpone queues a job again after a wait. Its turn is released at once, since the wait
// may be for another host, to which the page redirects.
func (s *schedule) postpone(q *queue, j job, wait time.Duration) {
	s.release(q, 0)
	time.AfterFunc(wait, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		q.jobs = append(q.jobs, j)
		s.grant(q)
	})
}

// stop deals out no more jobs.
func (s *schedule) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.left = 0
	s.changed.Broadcast()
}

// pause keeps requests from a host for at least a while, and returns the time still to wait.
func (s *schedule) pause(host string, atLeast time.Duration) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	wait := max(time.Until(s.pauses[host]), atLeast)
	if wait > 0 {
		s.pauses[host] = time.Now().Add(wait)
	}
	return wait
}

// attempt paces one try at a job.
type attempt struct {
	job
	schedule *schedule
	// host is the one last asked, which after a redirect is not the source's.
	host string
	// again says that the job deserves another try after wait.
	again bool
	wait  time.Duration
}

func (a *attempt) admit(address string) error {
	a.host = hostOf(address)
	wait := a.schedule.pause(a.host, 0)
	if wait == 0 {
		return nil
	}
	a.again, a.wait = wait <= maxPause, wait
	return output.HTTPStatus.Errorf("not requested: %s asks for a pause of %s", a.host, wait.Round(time.Second)).
		WithHint("Run again with %s after that.", output.Setting("resume"))
}

func (a *attempt) busy(header http.Header) {
	a.wait = a.schedule.pause(a.host, web.RetryDelay(header, a.refusals))
	a.again = a.refusals < web.MaxRetries && a.wait <= maxPause
	a.refusals++
}
