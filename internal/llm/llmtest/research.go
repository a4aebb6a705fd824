package llmtest

import (
	"regexp"
	"strconv"
	"strings"
)

// Finding is a claim with one quote, for [Report].
func Finding(claim, source, quote string) any {
	return object{"claim": claim, "evidence": []object{{"source": source, "quote": quote}}}
}

// Report is how a researcher below the lead ends.
func Report(findings ...any) Response {
	return Decide("done", object{"findings": append([]any{}, findings...)})
}

// Answer is how the lead ends.
func Answer(markdown string) Response { return Decide("done", object{"answer": markdown}) }

var (
	reportedQuote = regexp.MustCompile(`(?m)^\s*\[(E\d+)\] P\d+, .*?: “(.*?)”`)
	judgedClaim   = regexp.MustCompile(`(?ms)^(\d+)\. (.*?)\n   Quotes: (.*?)$`)
)

// IsLead reports whether a call is that of the researcher who writes the answer.
func (c Call) IsLead() bool { return strings.Contains(c.Text(), "You are the lead") }

// IsJudge reports whether a call asks for verdicts.
func (c Call) IsJudge() bool { return strings.HasPrefix(c.Text(), "You check the claims") }

// Quoting is an answer of all the evidence that a call shows, each quote with its ID. It is "" without any.
func (c Call) Quoting() string {
	var paragraphs []string
	for _, match := range reportedQuote.FindAllStringSubmatch(c.Text(), -1) {
		paragraphs = append(paragraphs, match[2]+" ["+match[1]+"]")
	}
	return strings.Join(paragraphs, "\n\n")
}

// Judge supports each claim of a call that has quotes, unless it holds one of some words.
func (c Call) Judge(refused ...string) Response {
	verdicts := []object{}
	for _, match := range judgedClaim.FindAllStringSubmatch(c.Messages[len(c.Messages)-1].Content, -1) {
		number, _ := strconv.Atoi(match[1])
		verdict := object{"claim": number, "lacks": "", "verdict": "supported"}
		if match[3] == "none" {
			verdict["verdict"] = "no_claim"
		}
		for _, words := range refused {
			if strings.Contains(match[2], words) {
				verdict["lacks"], verdict["verdict"] = "no quote says "+words, "unsupported"
			}
		}
		verdicts = append(verdicts, verdict)
	}
	return Decide("verdicts", object{"verdicts": verdicts})
}
