package browser_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/base/live"
	"awr/output"
)

func TestActionsAreChecked(t *testing.T) {
	for want, action := range map[string]browser.Action{
		"kind is required":     {},
		"back, click, close":   {Kind: "tap"},
		"click needs ref":      {Kind: "CLICK"},
		"not both":             {Kind: "hover", Ref: "B1", Selector: "a"},
		"left, right, middle":  {Kind: "click", Ref: "B1", Button: "fourth"},
		"unknown modifier":     {Kind: "click", Ref: "B1", Modifiers: []string{"Hyper"}},
		`unknown key "Entre"`:  {Kind: "press", Key: "Entre"},
		"fields[1]":            {Kind: "fill", Fields: []browser.Field{{Ref: "I1"}, {}}},
		"select needs values":  {Kind: "select", Ref: "S1"},
		"height must be":       {Kind: "resize", Width: 100},
		"timeMs must be":       {Kind: "wait", TimeMS: 1 << 30},
		"timeoutMs must be":    {Kind: "back", TimeoutMS: -1},
		"wait needs one of":    {Kind: "wait"},
		"evaluate needs fn":    {Kind: "evaluate", Fn: " "},
		"upload needs paths":   {Kind: "upload", Paths: []string{""}},
		"accept, dismiss":      {Kind: "dialog", Dialog: "maybe"},
		"is not a web address": {Kind: "navigate", URL: "ferry times"},
	} {
		if err := action.Validate(); !errors.Is(err, output.Usage) || !strings.Contains(fmt.Sprint(err, output.HintOf(err)), want) {
			t.Errorf("%+v: got %v, want %q", action, err, want)
		}
	}
	for _, address := range []string{"file:///tmp/a", " FILE:/tmp/a", "fi\tle:///tmp/a", "chrome://version", "view-source:http://a.test", "javascript:1", "data:text/html,a", "about:version"} {
		if err := (browser.Action{Kind: "navigate", URL: address}).Validate(); !errors.Is(err, output.Forbidden) {
			t.Errorf("%q: %v", address, err)
		}
	}
	for typed, want := range map[string]string{"enter": "Enter", "ctrl+A": "Control+a", "shift + tab": "Shift+Tab", "+": "+", "CTRL++": "Control++", "page_down": "PageDown", " ": " ", "é": "é"} {
		if got, err := live.Key(typed); got != want {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
	if err := (browser.Action{Kind: "SCROLL_INTO_VIEW", Ref: "B1", TimeoutMS: 1 << 30}).Validate(); err != nil {
		t.Error(err)
	}
}

func TestEveryParamIsAFieldOfAction(t *testing.T) {
	for _, kind := range browser.Kinds() {
		for _, param := range slices.Concat(kind.Params, browser.CommonParams()) {
			action := new(browser.Action)
			if _, isNumber := action.Param(param.Name).(*int); action.Param(param.Name) == nil || param.Or != "" && action.Param(param.Or) == nil || param.Help == "" || isNumber && param.Most == 0 {
				t.Errorf("%s: %+v", kind.Name, param)
			}
		}
	}
}
