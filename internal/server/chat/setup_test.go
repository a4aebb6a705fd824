package chat

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/llm/llmtest"
	"awr/internal/server/httpapi"
	"awr/internal/service"
	"awr/reader"
	"awr/research"
)

const modelKey = "sk-never-leaves-the-server"

func TestMain(m *testing.M) {
	home, _ := os.MkdirTemp("", "awr-chat")
	defer os.RemoveAll(home)
	_ = os.Setenv("AWR_HOME", home)
	m.Run()
}

// office is a server with its chat, a fake model and a site to work on.
type office struct {
	*testing.T
	url, site string
	api       *httpapi.Server
	chats     *Server
	model     *llmtest.Server
	config    service.Config
	stop      func()
}

// start serves at the address of the last server, if there was one.
func (o *office) start() {
	o.api = must(httpapi.New(must(service.New(o.config))))
	o.chats = &Server{API: o.api}
	o.chats.Register()
	listener := must(net.Listen("tcp", cmp.Or(strings.TrimPrefix(o.url, "http://"), "127.0.0.1:0")))
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: o.api}}
	server.Start()
	o.url, o.stop = server.URL, func() { o.api.Service.Close(); server.Close() }
}

// researchIn has a corpus of one page to search, in place of the web.
func researchIn(t *testing.T) research.Options {
	folder := t.TempDir()
	page := must(reader.ConvertHTML(t.Context(), "<p>Buses run all night.", "https://buses.example/", reader.Options{}))
	if err := page.Save(folder); err != nil {
		t.Fatal(err)
	}
	return research.Options{Corpus: folder}
}

func newOffice(t *testing.T, config service.Config, answer func(llmtest.Call) llmtest.Response) *office {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	t.Parallel()
	o := &office{T: t, model: llmtest.Start(answer)}
	config.Headless, config.NoCDP, config.ProfileDir = true, !config.AttachOnly, t.TempDir()
	config.Research.Model = research.Model{BaseURL: o.model.URL, APIKey: modelKey}
	o.config = config
	o.start()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/openapi.json" {
			fmt.Fprint(w, `{"openapi": "3.1.0", "info": {"title": "Ferries", "version": "1"}, "servers": [{"url": "/"}], "paths": {"/boats": {"get": {"operationId": "listBoats"}}}}`)
			return
		}
		if r.URL.Path == "/gone" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `<!doctype html><title>Bookings</title><style>body { font: 22px/2.2 system-ui; margin: 3rem 4rem; color: #123 } ul { padding: 0 }
			li { display: flex; justify-content: space-between; max-width: 22em; padding: .5em 1em; background: #e8f1f8 } button { font: inherit; padding: 0 1em }</style><h1>Bookings</h1><p>The last ferry leaves at 22:40.
			<ul><li>Friday, north pier <button onclick="this.parentNode.textContent = 'Friday is cancelled'">Cancel</button></ul>`)
	}))
	o.site = site.URL
	t.Cleanup(func() { o.stop(); site.Close(); o.model.Close() })
	return o
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (o *office) openSite() *browser.Tab {
	tab, _, err := must(o.api.Service.Profile("")).OpenTab(o.Context(), o.site)
	if err != nil {
		o.Fatal(err)
	}
	return tab
}

func (o *office) post(ctx context.Context, path string, body any) *http.Response {
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, o.url+path, strings.NewReader(string(must(json.Marshal(body))))))
	return must(http.DefaultClient.Do(request))
}

// chat sends one message, and yields the events until the caller stops listening.
func (o *office) chat(message string, body fields) iter.Seq[fields] {
	body["messages"] = []fields{{"role": "user", "content": message}}
	return func(yield func(fields) bool) {
		response := o.post(o.Context(), "/api/ai-chat/stream", body)
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			var event fields
			if strings.Contains(lines.Text(), modelKey) {
				o.Error("the key was sent to the client")
			}
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok && json.Unmarshal([]byte(data), &event) == nil && !yield(event) {
				return
			}
		}
	}
}

var cancelButton = regexp.MustCompile(`#(B\d+): Cancel|\[(\d+)\]<button>Cancel`)

// clerk cancels the booking that it is shown, and then gives its answer.
func clerk(answer string, hardToUndo bool) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) llmtest.Response {
		switch button := cancelButton.FindStringSubmatch(call.Text()); {
		case strings.Contains(call.Text(), "The task: Hang"):
			return llmtest.Hang()
		case call.Stream:
			return llmtest.Say(answer)
		case call.Offers("delegate") && !strings.Contains(call.Text(), "22:40"):
			return llmtest.Decide("delegate", fields{"task": "Find the last ferry"})
		case call.IsJudge():
			return call.Judge()
		case call.IsLead():
			return llmtest.Answer("It leaves at 22:40. [E1]")
		case !call.Offers("click"):
			return llmtest.Report(llmtest.Finding("It leaves at 22:40.", "P1", "The last ferry leaves at 22:40"))
		case button != nil:
			return llmtest.Decide("click", fields{"ref": button[1] + button[2], "hard_to_undo": hardToUndo})
		}
		return llmtest.Decide("done", fields{"answer": "Cancelled."})
	}
}
