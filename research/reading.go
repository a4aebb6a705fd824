package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"awr/internal/base/text"
	"awr/internal/llm"
	"awr/output"
	"awr/reader"
)

// The sizes, in tokens, in which a page is shown.
const (
	wholePageTokens = 6000
	excerptTokens   = 3500
	outlineTokens   = 1500
	leastPageTokens = 600
	longestQuery    = 300
)

// fetch reads a page, and notes a failure for the answer's gaps.
func (s *researcher) fetch(ctx context.Context, start lead) (*source, error) {
	working, cancel := s.until(ctx, s.depth+1)
	defer cancel()
	s.tell("open", start.URL)
	page, err := s.library.open(working, start.URL)
	if s.tellOutcome("opened", start.URL, err); err != nil {
		if working.Err() != nil {
			err = errors.New("no time was left")
		}
		failure := tidyNote(fmt.Sprintf("Could not read %s: %v", start.URL, strings.TrimPrefix(err.Error(), start.URL+": ")))
		if ctx.Err() == nil {
			s.noteSetback(failure)
		}
		return nil, errors.New(failure)
	}
	return page, nil
}

// open makes a page the researcher's own, and shows it whole or as an outline with the
// passages that best match some words.
func (s *researcher) open(ctx context.Context, start lead, wanted string) error {
	page, err := s.fetch(ctx, start)
	if err != nil {
		return err
	}
	s.page, s.sawWholePage, s.unread = page, false, ""
	heading := fmt.Sprintf("Your page is %s. Cite it as %[1]s, and name its link [L2] as %[1]s.L2.", page.ID)
	place := "Address: " + text.Clip(page.address, 300) + "\n"
	room := s.pageRoom()
	if whole := page.Markdown(); text.Tokens(whole) <= room {
		s.sawWholePage = true
		s.transcript.observe(heading+" This is all of it.", place+whole)
		return nil
	}
	// These views cannot fail, save that a task in another language may match nothing.
	outline, _ := page.View(reader.View{Outline: true, MaxTokens: outlineTokens * room / wholePageTokens})
	excerptRoom := excerptTokens * room / wholePageTokens
	excerpt, _ := page.View(reader.View{Find: cmp.Or(wanted, s.task+" "+s.question), MaxTokens: excerptRoom})
	if spare := excerptRoom - text.Tokens(excerpt); spare > excerptRoom/2 {
		beginning, _ := page.View(reader.View{MaxTokens: spare})
		excerpt += "\n" + beginning
	}
	s.transcript.observe(heading+" It is long, so this is its outline and the passages that best match your task.", place+outline+"\n"+excerpt)
	return nil
}

// pageRoom is how much of a page the researcher's report can afford to be shown. More would be
// cut from the end, wherever the answer is.
func (s *researcher) pageRoom() int {
	window := int(s.window.Load())
	_, taken := s.request([]llm.Action{doneAction}, window)
	affordable := min(s.reserve.tokens+s.budget.spareTokens(), window+s.limits.replyTokens())
	return max(min(affordable-taken, wholePageTokens), leastPageTokens)
}

func (s *researcher) readSections(ctx context.Context, id string, sections []int, find string) error {
	if !text.HasWord(find) {
		find = ""
	}
	if text.HasWord(id) && id != "null" && (s.page == nil || s.library.source(id) != s.page) {
		start, err := s.startOf(assignment{Task: s.task, Open: id})
		if err != nil {
			return err
		} else if err := s.open(ctx, start, find); err != nil {
			s.transcript.observe("That page could not be opened.", err.Error())
		}
		return nil
	} else if s.page == nil {
		return unusable(`you have no page yet, so name one in "open"`)
	}
	view := reader.View{Sections: sections, Find: find}
	if len(sections) > 0 {
		view.Find = "" // Whole sections were asked for, and hold whatever matches in them.
	}
	shown, err := s.page.View(view)
	if err != nil {
		return unusable("%v", err)
	}
	s.unread, s.cursor = shown, ""
	s.showUnread()
	return nil
}

func (s *researcher) showUnread() {
	end := text.FitTokens(s.unread, wholePageTokens)
	if line := strings.LastIndexByte(s.unread[:end], '\n'); end < len(s.unread) && line > end/2 {
		end = line
	}
	says, shown := "From "+s.page.ID+":", s.unread[:end]
	if s.unread = strings.TrimSpace(s.unread[end:]); s.unread != "" {
		says = "From " + s.page.ID + " (paginate shows the rest):"
	}
	s.transcript.observe(says, shown)
}

func (s *researcher) paginate(ctx context.Context) error {
	if s.unread == "" && (s.cursor == "" || !s.canSearch()) {
		return unusable("there is nothing to continue")
	} else if s.unread == "" {
		return s.search(ctx, s.query, s.cursor)
	}
	s.showUnread()
	return nil
}

// search shows a page of results. Blocked, failed and empty each read differently.
func (s *researcher) search(ctx context.Context, query, cursor string) error {
	if !text.HasWord(query) || len([]rune(query)) > longestQuery {
		return unusable("a query has from 1 to %d characters", longestQuery)
	}
	s.tell("search", query)
	found, err := s.library.search(ctx, query, cursor)
	s.tellOutcome("searched", query, err)
	s.unread, s.query, s.cursor = "", query, found.next
	switch {
	case errors.Is(err, errNoSearches) || ctx.Err() != nil:
		s.transcript.observe("The search was not made: no searches or time are left.", "")
	case err != nil:
		outcome := "failed"
		if errors.Is(err, output.Blocked) {
			outcome = "was blocked"
		}
		s.noteSetback(tidyNote(fmt.Sprintf("A search %s: %v", outcome, err)))
		s.transcript.observe("The search "+outcome+". That says nothing about whether such pages exist.", tidyNote(err.Error()))
	case len(found.leads) == 0:
		s.transcript.observe("The search worked, and found no results. Try other words.", "")
	default:
		s.results = found.leads
		s.transcript.observe("Search results:", describeLeads(found.leads))
	}
	return nil
}

func describeLeads(leads []lead) string {
	var lines []string
	for _, l := range leads {
		lines = append(lines, l.String())
		if about := text.Line(l.Date + " " + l.Snippet); about != "" {
			lines = append(lines, "  "+text.Clip(about, 500))
		}
	}
	return strings.Join(lines, "\n")
}
