package tabserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"awr/internal/server/httpapi"
	"awr/output"
)

// patience bounds the wait for a server to start or stop.
const patience = 30 * time.Second

var errOtherBuild = errors.New("the server is of another build")

// Client talks to the background server, and starts it when it is needed.
type Client struct {
	// Build is as in [Server]. Arguments make this program run one.
	Build     string
	Arguments []string
	Profile   string
	// Progress is told when a server is replaced.
	Progress io.Writer
	// CheckSettings, unless it is nil, runs before a server is started, which could only log a fault.
	CheckSettings func() error
}

// Call makes a request of the HTTP API, and decodes the reply into reply unless that is nil.
func (c *Client) Call(ctx context.Context, method, path string, query url.Values, body, reply any) error {
	dir, err := openRunDir()
	if err != nil {
		return err
	}
	err = c.send(ctx, dir, method, path, query, body, reply)
	if errors.Is(err, errOtherBuild) {
		fmt.Fprintln(c.Progress, "The browser's server is from another version of awr. Replacing it closes its tabs.")
		if _, err = c.Stop(ctx); err == nil {
			err = c.send(ctx, dir, method, path, query, body, reply)
		}
	}
	return err
}

func (c *Client) send(ctx context.Context, dir runDir, method, path string, query url.Values, body, reply any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	} else if body == nil {
		encoded = nil
	}
	parameters := url.Values{}
	if maps.Copy(parameters, query); c.Profile != "" {
		parameters.Set("profile", c.Profile)
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path+"?"+parameters.Encode(), bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set(buildHeader, c.Build)
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return c.connect(ctx, dir)
	}}
	response, err := transport.RoundTrip(request)
	if _, known := errors.AsType[*output.Error](err); known || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	} else if err != nil {
		return output.Crashed.Errorf("the browser's server ended: %w", err)
	}
	defer response.Body.Close()
	return decode(response, reply)
}

func decode(response *http.Response, reply any) error {
	switch {
	case response.StatusCode == http.StatusUpgradeRequired:
		return errOtherBuild
	case response.StatusCode != http.StatusOK:
		refusal := httpapi.Failure{Error: response.Status, Code: output.Failed}
		_ = json.NewDecoder(response.Body).Decode(&refusal)
		return refusal.Err()
	case reply == nil:
		return nil
	}
	if read, isStream := reply.(replyStream); isStream {
		return read(json.NewDecoder(response.Body))
	}
	return json.NewDecoder(response.Body).Decode(reply)
}

// replyStream stands in for the reply of a route that sends several values.
type replyStream func(*json.Decoder) error

// connect reaches the server, after starting one if none answers.
func (c *Client) connect(ctx context.Context, dir runDir) (net.Conn, error) {
	if conn, err := dir.dial(ctx); err == nil {
		return conn, nil
	}
	if c.CheckSettings != nil {
		if err := c.CheckSettings(); err != nil {
			return nil, err
		}
	}
	exited, err := c.launch(dir)
	if err != nil {
		return nil, output.Failed.Errorf("cannot start the browser's server: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		select {
		case <-time.After(pollInterval):
			if conn, err := dir.dial(ctx); err == nil {
				return conn, nil
			}
		case err := <-exited: // Without an error, it made way for another.
			if err != nil {
				log, _ := os.ReadFile(dir.path(logName))
				return nil, output.Failed.Errorf("the browser's server did not start: %s", strings.TrimPrefix(string(log), "awr: "))
			}
		case <-ctx.Done():
			return nil, output.Failed.Errorf("the browser's server does not answer").WithHint("See %s.", dir.path(logName))
		}
	}
}

func (c *Client) launch(dir runDir) (exited <-chan error, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(dir.path(logName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	server := exec.Command(program, c.Arguments...)
	server.Args[0], server.Stderr, server.SysProcAttr = os.Args[0], log, detached()
	if err := server.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	return ended, nil
}

// Running reports whether a server answers.
func (*Client) Running(ctx context.Context) bool {
	dir, err := openRunDir()
	return err == nil && dir.answers(ctx)
}

// Stop ends the server, if one is running, and waits until its browsers are gone.
func (c *Client) Stop(ctx context.Context) (wasRunning bool, err error) {
	dir, err := openRunDir()
	if err != nil || !dir.answers(ctx) {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := c.send(ctx, dir, http.MethodPost, "/exit", nil, nil, nil); err != nil && !errors.Is(err, output.Crashed) {
		return true, err
	}
	lock := flock.New(dir.path(lockName))
	defer lock.Close()
	for { // Another client may start a new server before the lock is seen free.
		time.Sleep(pollInterval)
		if free, err := lock.TryLock(); free || err != nil || dir.answers(ctx) || ctx.Err() != nil {
			return true, cmp.Or(err, ctx.Err())
		}
	}
}
