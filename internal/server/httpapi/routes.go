package httpapi

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"awr/internal/base/schema"
	"awr/output"
)

// routes is the one table from which requests are dispatched and the API is described.
func routes() []route {
	return []route{
		on("GET /", "getStatus", "Describe a profile's browser, without starting it", (*Server).status),
		on("POST /start", "startBrowser", "Start a profile's browser", (*Server).startBrowser),
		on("POST /stop", "stopBrowser", "Stop a profile's browser, keeping its cookies and storage", (*Server).stopBrowser),
		on("GET /profiles", "listProfiles", "List the browser profiles", (*Server).listProfiles),
		on("POST /profiles/create", "createProfile", "Make a browser profile, without starting it", (*Server).createProfile),
		on("DELETE /profiles/{name}", "deleteProfile", "Stop a profile's browser, and delete it with its cookies and storage", (*Server).deleteProfile),
		on("POST /reset-profile", "resetProfile", "Stop a profile's browser, and delete its cookies and storage", (*Server).resetProfile),

		on("GET /tabs", "listTabs", "List the open tabs", (*Server).listTabs),
		on("POST /tabs/open", "openTab", "Open a URL in a new tab, and wait for the page to settle", (*Server).openTab),
		on("POST /tabs/focus", "focusTab", "Bring a tab to the front, and make it the current one", (*Server).focusTab),
		on("DELETE /tabs/{targetId}", "closeTab", "Close a tab, even one whose page hangs", (*Server).closeTab),
		on("POST /tabs/action", "actOnTabs", "List, add, close or select tabs by their position", (*Server).actOnTabs),

		on("GET /read", "readPage", "Read the page as markdown, with an ID for each link and control to act on", (*Server).read),
		on("GET /snapshot", "getSnapshot", "Get the page's accessibility tree, with a ref for each element to act on", inTab(snapshot)),
		on("POST /screenshot", "saveScreenshot", "Save a picture of the page or of one element", (*Server).screenshot),
		on("POST /pdf", "savePDF", "Save the page as a PDF", (*Server).pdf),

		on("POST /navigate", "navigate", "Load a URL in a tab, and wait for the page to settle", (*Server).navigate),
		on("POST /act", "act", "Click, type, fill, select, press, scroll, wait or run a script in a tab, and learn what changed", (*Server).act),
		on("POST /hooks/dialog", "answerNextDialog", "Say how to answer the page's next confirm or prompt dialog", (*Server).armDialog),
		on("POST /hooks/file-chooser", "uploadFiles", "Upload files through a control, or through the next file chooser", (*Server).upload),
		on("POST /download", "download", "Click an element and save the file that it downloads", (*Server).download),
		on("POST /wait/download", "waitForDownload", "Wait for a download and save it", (*Server).awaitDownload),

		on("GET /console", "getConsole", "List the page's console messages", (*Server).console),
		on("GET /errors", "getErrors", "List the errors that the page's scripts did not catch, and the code that did not load", (*Server).pageErrors),
		on("GET /requests", "getRequests", "List the page's network requests, or give one with its headers and bodies", (*Server).requests),
		on("POST /response/body", "waitForResponse", "Wait for the next response from an address, and give its headers and body", inTab(responseBody)),
		on("GET /cookies", "getCookies", "List the profile's cookies", inTab(cookies)),
		on("POST /cookies/set", "setCookie", "Set a cookie", inTab(setCookie)),
		on("POST /cookies/clear", "clearCookies", "Remove all the profile's cookies", inTab(clearCookies)),
		on("GET /storage/{kind}", "getStorage", "Read the page's local or session storage", inTab(storage)),
		on("POST /storage/{kind}/set", "setStorage", "Set a key of the page's local or session storage", inTab(setStorage)),
		on("POST /storage/{kind}/clear", "clearStorage", "Empty the page's local or session storage", inTab(clearStorage)),

		on("POST /emulate", "emulate", "Set a tab's device, colour scheme, locale and time zone, and learn what it emulates", inTab(emulate)),
		on("POST /set/device", "setDevice", "Make a tab emulate a phone, a tablet or a desktop", inTab(setDevice)),
		on("POST /set/media", "setColorScheme", "Make a tab prefer a dark or a light colour scheme", inTab(setColorScheme)),
		on("POST /set/locale", "setLocale", "Set a tab's language, and its way to write numbers and dates", inTab(setLocale)),
		on("POST /set/timezone", "setTimezone", "Set a tab's time zone", inTab(setTimezone)),
		on("POST /set/geolocation", "setGeolocation", "Set the position that the profile's pages are told", inTab(setGeolocation)),
		on("POST /set/offline", "setOffline", "Cut the profile's tabs off from the network, or connect them again", inTab(setOffline)),
		on("POST /set/headers", "setHeaders", "Add headers to a tab's requests to one origin", inTab(setHeaders)),
		on("POST /set/credentials", "setCredentials", "Send a user name and a password to one origin, as Basic authentication", inTab(setCredentials)),

		on("GET /openapi.json", "getOpenAPI", "Describe this API in OpenAPI 3.1", (*Server).describe),
	}
}

// reply is a JSON object.
type reply = map[string]any

type route struct {
	method, path, id, summary string
	// request is the struct whose tags name, describe and restrict the route's fields.
	request reflect.Type
	// operate takes a pointer to such a struct.
	operate func(*Server, context.Context, any) (any, error)
}

func on[Request, Reply any](pattern, id, summary string, operate func(*Server, context.Context, Request) (Reply, error)) route {
	method, path, _ := strings.Cut(pattern, " ")
	return route{method, path, id, summary, reflect.TypeFor[Request](), func(s *Server, ctx context.Context, request any) (any, error) {
		return operate(s, ctx, *request.(*Request))
	}}
}

func (r route) handler(s *Server) http.HandlerFunc {
	return func(w http.ResponseWriter, sent *http.Request) {
		var answer any
		request := reflect.New(r.request).Interface()
		err := decode(sent, request)
		if err == nil {
			err = validate(request)
		}
		if err == nil {
			err = s.Service.Call(sent.Context(), func(ctx context.Context) (err error) {
				answer, err = r.operate(s, ctx, request)
				return err
			})
		}
		if err != nil {
			s.writeFailure(w, output.KindOf(err).StatusCode(), err, r.request)
		} else {
			writeJSON(w, http.StatusOK, answer)
		}
	}
}

// validate makes the checks that a request has beyond its tags, before a browser is started for it.
func validate(request any) error {
	if checked, ok := request.(interface{ check() error }); ok {
		return checked.check()
	}
	return nil
}

func (r route) pattern() string {
	if r.path == "/" {
		return r.method + " /{$}"
	}
	return r.method + " " + r.path
}

// decode fills the struct that into points to from a request's JSON body, its query and its
// path, of which the later wins. The Content-Type is ignored: curl -d calls JSON a form.
func decode(r *http.Request, into any) error {
	fields, err := schema.ReadObject(r.Body)
	if err != nil {
		return err
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return output.Usage.Errorf("bad query: %w", err).WithHint("Percent-encode its values.")
	}
	target := reflect.ValueOf(into).Elem()
	for _, m := range schema.Members(target.Type()) {
		if value := r.PathValue(m.Name); value != "" {
			query.Set(m.Name, value)
		}
		if m.Type.Kind() == reflect.Bool && query.Has(m.Name) && query.Get(m.Name) == "" {
			query.Set(m.Name, "true") // As in ?interactive.
		}
	}
	for name, values := range query {
		if value := queryValue(values); value != "" || fields[name] == nil {
			fields[name] = value
		}
	}
	return schema.Assign(target, fields, "")
}

// queryValue is a parameter as JSON would hold it: a list if it is repeated.
func queryValue(values []string) any {
	if len(values) == 1 {
		return values[0]
	}
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}
