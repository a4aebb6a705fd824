package everyday

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

// closeLimit bounds the wait for awr's tabs to close.
const closeLimit = 3 * time.Second

// Relay passes one client's messages to the browser and back, through a [filter]. It must be closed.
type Relay struct {
	// URL is for the client. Its path is a secret, which keeps the machine's other users out.
	URL string

	path    string
	browser *websocket.Conn
	server  *http.Server
	client  atomic.Pointer[websocket.Conn]
	filter  *filter
	// ended is closed when the browser has nothing more to say.
	ended   chan struct{}
	closing sync.Once
}

// Connect finds the user's browser, and waits until they allow the connection.
func Connect(ctx context.Context, progress io.Writer) (*Relay, error) {
	browser, err := dial(ctx, progress)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		_ = browser.CloseNow()
		return nil, err
	}
	r := &Relay{path: "/" + rand.Text(), browser: browser, ended: make(chan struct{})}
	r.URL, r.server = "ws://"+listener.Addr().String()+r.path, &http.Server{Handler: http.HandlerFunc(r.serve), ReadHeaderTimeout: closeLimit}
	r.filter = newFilter(func(message []byte) { write(browser, message) }, func(message []byte) { write(r.client.Load(), message) })
	go r.server.Serve(listener) //nolint:errcheck // It ends with Close.
	go func() {
		read(browser, r.filter.fromBrowser)
		close(r.ended)
		r.Close()
	}()
	return r, nil
}

func (r *Relay) serve(w http.ResponseWriter, request *http.Request) {
	if subtle.ConstantTimeCompare([]byte(request.URL.Path), []byte(r.path)) == 0 {
		http.NotFound(w, request)
		return
	}
	client, err := websocket.Accept(w, request, nil)
	if err != nil {
		return
	}
	defer client.CloseNow() //nolint:errcheck // It may be closed already.
	if r.client.CompareAndSwap(nil, client) {
		read(client, r.filter.fromClient)
		r.Close()
	}
}

func read(from *websocket.Conn, handle func([]byte)) {
	from.SetReadLimit(-1) // A picture or a page is one message.
	for {
		_, message, err := from.Read(context.Background())
		if err != nil {
			return
		}
		handle(message)
	}
}

// write leaves a broken connection for its reader to find.
func write(to *websocket.Conn, message []byte) {
	if to != nil {
		_ = to.Write(context.Background(), websocket.MessageText, message)
	}
}

// Close closes awr's tabs and both connections, and leaves the browser running.
func (r *Relay) Close() {
	r.closing.Do(func() {
		_ = r.server.Close()
		if client := r.client.Load(); client != nil {
			_ = client.CloseNow()
		}
		select {
		case <-r.filter.closeTabs():
		case <-r.ended:
		case <-time.After(closeLimit):
		}
		_ = r.browser.CloseNow()
	})
}
