//go:build soak

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"awr/internal/server/httpapi"
	"awr/internal/service"
)

var soakActions = flag.Int("actions", 2000, "how many actions the soak test makes")

const (
	soakClients = 8
	soakKills   = 2
	// actionsPerTab has tabs come and go, so that what a closed one leaves behind adds up.
	actionsPerTab = 30
)

// soakPage shows its owner, and every entry that was typed into it and added.
const soakPage = `<title>Ledger</title><main><h1>Owner %s.</h1><input id=entry aria-label=Entry>
<button onclick="ledger.textContent += entry.value + ';'">Add</button><p id=ledger>Ledger:</p></main>`

type soak struct {
	apiClient
	site string
	// started counts actions, and kills the times that Chrome was killed.
	started, kills, lostTabs atomic.Int64
}

// TestSoak runs the server in the test's own process, where goroutines and heap can be counted.
func TestSoak(t *testing.T) {
	t.Setenv("AWR_HOME", t.TempDir())
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, soakPage, r.FormValue("owner"))
	}))
	defer site.Close()
	operations, err := service.New(service.Config{Headless: true, CDPPort: unusedPort(t)})
	if err != nil {
		t.Fatal(err)
	}
	api, err := httpapi.New(operations)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(api)
	defer server.Close()
	defer operations.Close()
	s := &soak{apiClient: apiClient{t, server.URL}, site: site.URL}

	s.run(soakClients*6, 0)
	before := s.measure()
	s.run(*soakActions, soakKills)
	after := s.measure()
	t.Logf("%d actions, %d kills, %d tabs lost to them\nbefore: %+v\nafter:  %+v", *soakActions, s.kills.Load(), s.lostTabs.Load(), before, after)
	if after.processes > before.processes+2 || after.goroutines > before.goroutines+5 || after.heapKB > before.heapKB+8<<10 || after.childrenKB > before.childrenKB*3/2 {
		_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
		t.Error("the server grew")
	}
	operations.Close()
	waitUntil(t, "every process has ended", func() bool { return len(descendants(living(), os.Getpid())) == 0 })
}

func (s *soak) run(actions, kills int) {
	s.started.Store(0)
	var clients sync.WaitGroup
	defer clients.Wait()
	for client := range soakClients {
		clients.Go(func() {
			for round := 0; s.started.Load() < int64(actions) && !s.t.Failed(); round++ {
				s.useTab(fmt.Sprintf("c%dr%d", client, round), int64(actions))
			}
		})
	}
	for kill := 1; kill <= kills; kill++ {
		for !s.t.Failed() && (s.started.Load() < int64(actions*kill/(kills+1)) || s.get("/")["running"] != true) {
			time.Sleep(20 * time.Millisecond)
		}
		s.kills.Add(1)
		killChrome(s.apiClient)
	}
}

// useTab adds entries to a tab of its own, and checks that it holds those and no others.
func (s *soak) useTab(owner string, actions int64) {
	id, ok := "", true
	send := func(line, body string) (reply apiReply) {
		if !ok {
			return nil
		}
		s.started.Add(1)
		status, reply, err := s.try(line, body)
		switch ok = status == http.StatusOK; {
		case !ok && (reply["code"] == "crashed" || reply["code"] == "not_found") && s.lostTabs.Add(1) <= s.kills.Load()*soakClients*2:
		case !ok || err != nil:
			s.t.Errorf("%s %s gave %d %v (%v)", line, body, status, reply, err)
		case id != "" && reply["targetId"] != id:
			s.t.Errorf("%s %s was answered by the tab %v", line, body, reply["targetId"])
		}
		return reply
	}
	id = send("POST /tabs/open", `{"url": "`+s.site+`?owner=`+owner+`"}`).text("targetId")
	ledger := "Ledger:"
	for i := 0; ok && i < actionsPerTab/3 && s.started.Load() < actions; i++ {
		entry := fmt.Sprint(owner, "e", i)
		ledger += entry + ";"
		send("POST /act?targetId="+id, `{"kind": "type", "selector": "#entry", "text": "`+entry+`"}`)
		send("POST /act?targetId="+id, `{"kind": "click", "selector": "button"}`)
		if page := send("GET /read?targetId="+id, ""); ok {
			wantAll(s.t, page.text("markdown"), "Owner "+owner+".", ledger+"\n")
		}
	}
	send("DELETE /tabs/"+id, "")
}

type footprint struct{ processes, goroutines, heapKB, childrenKB int }

// measure takes the least of several samples, since closed tabs take a moment to go.
func (s *soak) measure() (least footprint) {
	s.post("/navigate", `{"url": "`+s.site+`"}`)
	for i := range 10 {
		http.DefaultClient.CloseIdleConnections()
		time.Sleep(500 * time.Millisecond)
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		children := descendants(living(), os.Getpid())
		now := footprint{len(children), runtime.NumGoroutine(), int(memory.HeapAlloc >> 10), residentKB(children)}
		if i == 0 {
			least = now
		}
		least = footprint{min(least.processes, now.processes), min(least.goroutines, now.goroutines), min(least.heapKB, now.heapKB), min(least.childrenKB, now.childrenKB)}
	}
	return least
}

func residentKB(processes []process) (total int) {
	for _, p := range processes {
		var size, pages int
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.id))
		_, _ = fmt.Sscan(string(statm), &size, &pages)
		total += pages * os.Getpagesize() >> 10
	}
	return total
}
