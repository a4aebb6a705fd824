package llm

import (
	"context"
	"errors"
	"io"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// Stream asks for plain text and hands it to onToken as it arrives. A call is retried only
// until its first token. A stream that is cut is an error, beside the text that came.
func (c *Client) Stream(ctx context.Context, request Request, onToken func(string)) (Reply, error) {
	request.Actions = nil
	var answer *streamed
	err := c.retry(ctx, request, func(ctx context.Context, api *openai.Client, body openai.ChatCompletionRequest) error {
		if !c.noStreamUsage.Load() {
			body.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
		}
		answer = &streamed{onToken: onToken}
		stream, err := api.CreateChatCompletionStream(ctx, body)
		if err != nil {
			return err
		}
		defer stream.Close()
		if err = answer.read(stream); err != nil && answer.shown.Len() > 0 {
			return midStreamError{err}
		}
		return err
	})
	if answer == nil || err != nil && answer.written.Len() == 0 {
		return Reply{}, err
	}
	reply := Reply{Text: answer.shown.String(), Usage: usageOf(answer.usage, request, answer.written.String()+answer.refusal)}
	if err != nil {
		return reply, err
	}
	return reply, c.checkEnding(reply.Text, answer.refusal, answer.finish)
}

// midStreamError is a failure after the caller has seen text, which a retry would repeat.
type midStreamError struct{ error }

var errCutStream = errors.New("the stream was cut before the answer ended")

// streamed gathers the chunks of one answer.
type streamed struct {
	onToken        func(string)
	written, shown strings.Builder
	isThinking     bool
	refusal        string
	finish         openai.FinishReason
	usage          openai.Usage
}

func (s *streamed) read(stream *openai.ChatCompletionStream) error {
	for {
		chunk, err := stream.Recv()
		switch {
		case s.finish == finishError:
			return errCutStream
		case err != nil && s.finish != "":
			// The answer is whole, and at worst its usage is lost.
			if s.shown.Len() == 0 {
				s.show(withoutThinking(s.written.String()))
			}
			return nil
		case errors.Is(err, io.EOF): // go-openai says the same with and without [DONE].
			return errCutStream
		case err != nil:
			return err
		}
		if chunk.Usage != nil {
			s.usage = *chunk.Usage
		}
		if len(chunk.Choices) > 0 {
			choice := chunk.Choices[0]
			s.add(choice.Delta.Content)
			s.refusal += choice.Delta.Refusal
			if choice.FinishReason != "" {
				s.finish = choice.FinishReason
			}
		}
	}
}

// add shows a token, unless it is, or may turn out to be, part of the opening thoughts.
func (s *streamed) add(token string) {
	s.written.WriteString(token)
	switch {
	case s.shown.Len() > 0:
		s.show(token)
	case !s.isThinking || strings.Contains(token, ">"):
		var rest string
		if rest, s.isThinking = afterThoughts(s.written.String()); !s.isThinking && !mayStartThought(rest) {
			s.show(rest)
		}
	}
}

func (s *streamed) show(token string) {
	s.shown.WriteString(token)
	if token != "" && s.onToken != nil {
		s.onToken(token)
	}
}
