package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"awr/internal/base/schema"
	"awr/internal/base/secret"
	"awr/internal/base/text"
	"awr/internal/pilot/risk"
	"awr/output"
)

const conversationVersion = 1

// conversation is what the chat's own page shows, as its file holds it.
type conversation struct {
	Version   int       `json:"version"`
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	UpdatedAt time.Time `json:"updatedAt"`
	// Sites are those that the person has allowed. Tab is the one that was used last, at URL.
	Sites []string   `json:"sites,omitempty"`
	Tab   string     `json:"tab,omitempty"`
	URL   string     `json:"url,omitempty"`
	Turns []keptTurn `json:"turns,omitempty"`
}

// keptTurn has the events of an answer, without its questions and pictures.
type keptTurn struct {
	ID      string   `json:"id"`
	Message string   `json:"message"`
	Mode    string   `json:"mode"`
	Events  []fields `json:"events"`
}

var conversationID = text.Pattern(`^[a-z0-9]{8,64}$`)

func conversationPath(id string) (string, error) {
	if !conversationID().MatchString(id) {
		return "", output.Usage.Errorf("a conversation's ID has 8 to 64 of the letters a to z and digits")
	}
	home, err := output.Home()
	return filepath.Join(home, "chats", id+".json"), err
}

func loadConversation(id string) (*conversation, error) {
	path, err := conversationPath(id)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, output.NotFound.Errorf("there is no such conversation")
	}
	var c conversation
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if c.Version > conversationVersion {
		return nil, output.Unsupported.Errorf("this conversation was saved by a newer awr").WithHint("Upgrade awr.")
	} else if err != nil || c.Version < 1 {
		return nil, output.Failed.Errorf("this conversation cannot be read from %s", path).WithHint("Delete it, or start a new chat.")
	}
	c.ID = id
	return &c, nil
}

// save writes the conversation for its owner alone, without the secrets that a mask knows or that it shows.
func (c *conversation) save(mask *secret.Mask) error {
	path, err := conversationPath(c.ID)
	if err != nil {
		return err
	}
	c.Version, c.UpdatedAt = conversationVersion, time.Now().UTC()
	clean := func(s string) string {
		return withoutStated(risk.MaskCards(mask.Apply(s)))
	}
	hidden := *c
	hidden.URL, hidden.Turns = new(secret.Fields).Address(clean(c.URL)), slices.Clone(c.Turns)
	for i, turn := range hidden.Turns {
		events, _ := schema.Parse([]byte(schema.JSON(turn.Events))) // It was encoded here.
		events = schema.Rewrite(events, func(value any) any {
			if written, isText := value.(string); isText {
				return clean(written)
			}
			return value
		})
		hidden.Turns[i].Message, hidden.Turns[i].Events = clean(turn.Message), []fields{}
		for k, event := range schema.ListOf[map[string]any](events) {
			event["type"] = turn.Events[k]["type"] // A secret may be any word.
			hidden.Turns[i].Events = append(hidden.Turns[i].Events, event)
		}
	}
	hidden.Title = text.Clip(text.Line(hidden.Turns[0].Message), 80)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return output.WriteFiles(filepath.Dir(path), 0o600, output.File{Name: filepath.Base(path), Data: []byte(schema.JSON(hidden) + "\n")})
}

// listConversations gives the latest first. One that cannot be read is listed, so that it can be deleted.
func (s *Server) listConversations(*http.Request) (any, error) {
	home, err := output.Home()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(home, "chats"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listed := []conversation{}
	for _, entry := range entries {
		if id, isJSON := strings.CutSuffix(entry.Name(), ".json"); isJSON && conversationID().MatchString(id) {
			c, _ := loadConversation(id)
			c = cmp.Or(c, &conversation{Title: "(This one cannot be read)"})
			listed = append(listed, conversation{ID: id, Title: c.Title, UpdatedAt: c.UpdatedAt})
		}
	}
	slices.SortFunc(listed, func(a, b conversation) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return fields{"conversations": listed}, nil
}

func (s *Server) showConversation(r *http.Request) (any, error) {
	s.running.await(r.Context(), r.PathValue("id")) // A reload has just stopped its turn, which has yet to say so.
	c, err := loadConversation(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	for _, turn := range c.Turns {
		for _, event := range turn.Events {
			if content, _ := event["content"].(string); event["type"] == "token" {
				event["html"] = drawn(content)
			}
		}
	}
	return c, nil
}

func (s *Server) deleteConversation(r *http.Request) (any, error) {
	path, err := conversationPath(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	s.masks.Delete(r.PathValue("id"))
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return fields{"ok": true}, nil
}
