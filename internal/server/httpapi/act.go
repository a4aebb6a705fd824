package httpapi

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"awr/browser"
	"awr/output"
)

// actRequest is an action, with the other names that clients have for its fields.
type actRequest struct {
	tabRequest
	browser.Action
	Kind      string        `json:"kind" required:"true" enum:"click type fill select press hover scrollIntoView drag scroll upload download dialog navigate back forward reload close resize wait evaluate command" doc:"What to do. Each other field says which kinds use it."`
	Fields    []fieldToFill `json:"fields" doc:"fill: the controls to set."`
	Element   string        `json:"element" doc:"Another name for selector."`
	Condition string        `json:"condition" doc:"Another name for loadState."`
	Code      string        `json:"code" doc:"Another name for fn."`
}

type fieldToFill struct {
	browser.Field
	Type string `json:"type" doc:"The control's type. It may be left out."`
}

// actionDocs describe the fields of [browser.Action] and [browser.Field].
func actionDocs() map[string]string {
	return map[string]string{
		"ref":           "The element to act on: an ID from /read, such as B1, or a ref from /snapshot, such as e7.",
		"selector":      "A CSS selector, in place of ref. wait: the element to wait for.",
		"doubleClick":   "click: click twice.",
		"button":        "click: left, right or middle.",
		"modifiers":     "click: keys to hold, of Alt, Control, ControlOrMeta, Meta and Shift.",
		"text":          "type: the text that replaces the control's value. wait: text to wait for.",
		"submit":        "type: press Enter afterwards.",
		"slowly":        "type: send one key at a time.",
		"value":         "The text, the option's label or value, or true or false for a checkbox or radio.",
		"secret":        "In place of text or value: the NAME of the server's variable AWR_SECRET_<NAME>.",
		"keychain":      "In place of text or value: a keychain entry that the user has bound to the page's origin.",
		"service":       "The keychain entry's service.",
		"account":       "The keychain entry's account.",
		"values":        "select: the labels or values of the options.",
		"key":           "press: a key, such as Enter or Control+a.",
		"delayMs":       "press: how long to hold the key.",
		"startRef":      "drag: the element to pick up.",
		"endRef":        "drag: the element to drop it on.",
		"startSelector": "drag: a CSS selector, in place of startRef.",
		"endSelector":   "drag: a CSS selector, in place of endRef.",
		"direction":     "scroll: down, up, left, right, top or bottom.",
		"amount":        "scroll: the distance in pixels.",
		"paths":         "upload: files in the server's file folder.",
		"path":          "download: where in the server's file folder to save the file.",
		"url":           "navigate: the address to load. wait: the address to wait for.",
		"width":         "resize: the width in pixels.",
		"height":        "resize: the height in pixels.",
		"timeMs":        "wait: milliseconds to wait.",
		"textGone":      "wait: text that must go.",
		"loadState":     "wait: load, domcontentloaded or networkidle.",
		"fn":            "evaluate: JavaScript, as an expression or a function that gets the element. wait: one that must come true.",
		"command":       "command: the name of a command that the page offers.",
		"params":        "command: its parameters, as the text of a JSON object.",
		"dialog":        "Any kind: accept or dismiss, for a question that the page asks.",
		"promptText":    "The answer to a prompt dialog.",
		"timeoutMs":     "The time limit in milliseconds.",
	}
}

func (s *Server) act(ctx context.Context, request actRequest) (reply, error) {
	action := request.Action
	action.Kind = request.Kind
	action.Selector = cmp.Or(action.Selector, request.Element)
	action.LoadState = cmp.Or(action.LoadState, request.Condition)
	action.Fn = cmp.Or(action.Fn, request.Code)
	for _, field := range request.Fields {
		if checked, ok := parseBool(cmp.Or(field.Value, "false")); ok && (field.Type == "checkbox" || field.Type == "radio") {
			field.Value = strconv.FormatBool(checked)
		}
		action.Fields = append(action.Fields, field.Field)
	}
	return s.do(ctx, request.tabRequest, action)
}

func (s *Server) do(ctx context.Context, request tabRequest, action browser.Action) (reply, error) {
	tab, err := s.tab(ctx, request)
	if errors.Is(err, output.Crashed) && action.Kind == "navigate" && request.TargetID == "" {
		tab, err = s.tab(ctx, request) // The page that was lost was to be left anyway.
	}
	if err != nil {
		return nil, err
	}
	result, err := tab.Do(ctx, action)
	if err == nil && action.Kind == "navigate" {
		err = tab.CheckLogin(ctx, action.URL)
	}
	if err != nil {
		return nil, err
	}
	return describeResult(result), nil
}

func describeResult(result *browser.Result) reply {
	answer := reply{"ok": true, "targetId": result.TargetID, "url": result.URL, "changed": result.Changed, "changes": result.Changes}
	if result.Status != 0 {
		answer["status"] = result.Status
	}
	if result.Value != nil {
		answer["result"] = result.Value
	}
	if result.Download != nil {
		answer["download"] = result.Download
	}
	if result.Downloads != nil {
		answer["downloads"] = result.Downloads
	}
	return answer
}

type timedRequest struct {
	tabRequest
	TimeoutMS int `json:"timeoutMs" doc:"The time limit in milliseconds."`
}

type navigateRequest struct {
	timedRequest
	URL string `json:"url" required:"true" doc:"The web address to load."`
}

func (s *Server) navigate(ctx context.Context, r navigateRequest) (reply, error) {
	return s.do(ctx, r.tabRequest, browser.Action{Kind: "navigate", URL: r.URL, TimeoutMS: r.TimeoutMS})
}

type dialogRequest struct {
	timedRequest
	Accept     bool   `json:"accept" required:"true" doc:"Whether to accept the dialog or to dismiss it."`
	PromptText string `json:"promptText" doc:"The answer to a prompt."`
}

func (s *Server) armDialog(ctx context.Context, r dialogRequest) (reply, error) {
	action := browser.Action{Kind: "dialog", Dialog: "dismiss", PromptText: r.PromptText, TimeoutMS: r.TimeoutMS}
	if r.Accept {
		action.Dialog = "accept"
	}
	return s.do(ctx, r.tabRequest, action)
}

// elementRequest names one element, or none.
type elementRequest struct {
	Ref      string `json:"ref" doc:"An element's ID from /read, or its ref from /snapshot."`
	Selector string `json:"selector" doc:"A CSS selector, in place of ref."`
	Element  string `json:"element" doc:"Another name for selector."`
}

func (r elementRequest) selector() string { return cmp.Or(r.Selector, r.Element) }

type uploadRequest struct {
	timedRequest
	elementRequest
	InputRef string   `json:"inputRef" doc:"Another name for ref."`
	Paths    []string `json:"paths" required:"true" doc:"Files in the server's file folder."`
}

func (s *Server) upload(ctx context.Context, r uploadRequest) (reply, error) {
	return s.do(ctx, r.tabRequest, browser.Action{
		Kind: "upload", Ref: cmp.Or(r.Ref, r.InputRef), Selector: r.selector(), Paths: r.Paths, TimeoutMS: r.TimeoutMS,
	})
}

type awaitDownloadRequest struct {
	timedRequest
	Path string `json:"path" doc:"Where in the server's file folder to save the file. The default is the name that the page suggests."`
}

func (s *Server) awaitDownload(ctx context.Context, r awaitDownloadRequest) (reply, error) {
	return s.do(ctx, r.tabRequest, browser.Action{Kind: "download", Path: r.Path, TimeoutMS: r.TimeoutMS})
}

type downloadRequest struct {
	awaitDownloadRequest
	elementRequest
}

func (s *Server) download(ctx context.Context, r downloadRequest) (reply, error) {
	if r.Ref == "" && r.selector() == "" {
		return nil, output.Usage.Errorf("ref or selector is required").WithHint("Name what to click, or use /wait/download.")
	}
	return s.do(ctx, r.tabRequest, browser.Action{Kind: "download", Ref: r.Ref, Selector: r.selector(), Path: r.Path, TimeoutMS: r.TimeoutMS})
}
