package chat

import (
	"cmp"
	"embed"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"awr/internal/apitool"
	"awr/internal/apitool/importers"
	"awr/internal/base/guard"
	"awr/internal/base/liveview"
	"awr/internal/base/weburl"
	"awr/internal/llm"
	"awr/output"
)

// policy lets the page load and ask nothing but its own server, whatever a reply holds. Only
// an extension may frame it.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors chrome-extension:"

//go:embed page extension
var assets embed.FS

func servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Referrer-Policy", "same-origin")
	name := cmp.Or(r.PathValue("file"), "chat.html")
	if strings.HasSuffix(name, ".js") { // The system's table of types may say otherwise.
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	}
	from := assets
	if _, err := fs.Stat(assets, "page/"+name); err != nil && !strings.HasSuffix(name, ".html") {
		from = liveview.Assets
	}
	http.ServeFileFS(w, r, from, "page/"+name)
}

// options lists what a client can choose from: the providers that are set up, and the collections.
func (s *Server) options(*http.Request) (any, error) {
	own := cmp.Or(s.API.Service.Config().Research.Model.Provider, "openai")
	providers := slices.DeleteFunc(llm.Providers(), func(provider string) bool {
		_, err := llm.New(s.model(&request{Provider: provider, Model: "any"}))
		return err != nil && provider != own
	})
	collections, err := apitool.Names()
	return fields{"providers": providers, "provider": own, "model": s.API.Service.Config().Research.Model.Model, "collections": collections}, err
}

// importAPI imports a description that is at a web address or in the request. A client can
// name no file and no command.
func (s *Server) importAPI(r *http.Request) (any, error) {
	var call struct {
		URL, Name, Content, Collection, BaseURL string
		Preview                                 bool
	}
	if err := decode(r, &call); err != nil {
		return nil, err
	}
	var (
		source  *apitool.Source
		err     error
		options = importers.Options{BaseURL: call.BaseURL, Guard: guard.ForAPIs(s.API.Service.Config().AllowPrivate)}
	)
	if address, ok := weburl.FromTyped(call.URL); call.Content != "" {
		source, err = importers.FromBytes(r.Context(), "upload:"+call.Name, []byte(call.Content), options)
	} else if ok && weburl.IsWeb(address) {
		source, err = importers.FromURL(r.Context(), address, options)
	} else {
		err = output.Usage.Errorf("there is nothing to import").WithHint("Give an http or https address, or a file's content.")
	}
	if err != nil {
		return nil, err
	}
	report, err := apitool.Add(call.Collection, source, call.Preview, false)
	for i, blocker := range report.Blockers {
		if fault, _, namesCommand := strings.Cut(blocker, " Give one with "); namesCommand {
			report.Blockers[i] = fault + " Fill in Base URL."
		}
	}
	return report, err
}

// WriteExtension writes a Chrome extension that shows the chat of the server at an origin.
func WriteExtension(dir, origin string) error {
	entries, err := fs.ReadDir(assets, "extension")
	var files []output.File
	for _, entry := range entries {
		data, _ := assets.ReadFile("extension/" + entry.Name()) // Embedded files are always there.
		files = append(files, output.File{Name: entry.Name(), Data: []byte(strings.ReplaceAll(string(data), "http://127.0.0.1:27182", origin))})
	}
	return cmp.Or(err, output.WriteFiles(dir, 0o666, files...))
}
