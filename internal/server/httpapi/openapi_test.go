package httpapi

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"awr/internal/service"
)

type describedOperation struct {
	OperationID, Summary string
	Parameters           []struct{ Name, In, Description string }
	RequestBody          struct {
		Content map[string]struct {
			Schema struct {
				Properties map[string]struct{ Type, Description string }
			}
		}
	}
}

func TestOpenAPIMatchesTheRoutes(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/http-api.md")
	if err != nil {
		t.Fatal(err)
	}
	s := newServer(t, service.Config{})
	var document struct {
		OpenAPI string
		Paths   map[string]map[string]describedOperation
	}
	if err := json.Unmarshal(ask(s, "GET /openapi.json", "").Body.Bytes(), &document); err != nil || document.OpenAPI != "3.1.0" {
		t.Fatalf("got version %q, %v", document.OpenAPI, err)
	}
	ids := map[string]bool{}
	for path, methods := range document.Paths {
		for method, operation := range methods {
			line := strings.ToUpper(method) + " " + path
			ids[operation.OperationID] = true
			if operation.OperationID == "" || operation.Summary == "" || !strings.Contains(string(manual), "`"+line+"`") {
				t.Errorf("%s lacks an ID, a summary or a row in the manual", line)
			}
			checkFields(t, s, line, operation)
		}
	}
	if len(ids) != len(routes()) {
		t.Errorf("%d operations describe %d routes", len(ids), len(routes()))
	}
}

// checkFields compares the described fields with those that the route lists when it refuses one.
func checkFields(t *testing.T, s *Server, line string, operation describedOperation) {
	t.Helper()
	described := map[string]string{}
	for _, parameter := range operation.Parameters {
		described[parameter.Name] = parameter.Description
		if parameter.In == "path" {
			line = strings.Replace(line, "{"+parameter.Name+"}", "local", 1)
		}
	}
	for name, property := range operation.RequestBody.Content["application/json"].Schema.Properties {
		described[name] = property.Description
	}
	w := ask(s, line+"?_unknown=1", "")
	var failure struct{ Error string }
	_ = json.Unmarshal(w.Body.Bytes(), &failure)
	_, list, _ := strings.Cut(strings.TrimSuffix(failure.Error, "."), "The fields are: ")
	accepted := strings.Split(list, ", ")
	if w.Code != http.StatusBadRequest || strings.Contains(line, "{") || len(accepted) != len(described) {
		t.Errorf("%s gave %d and takes %v, but %d fields are described", line, w.Code, accepted, len(described))
	}
	for _, name := range accepted {
		if described[name] == "" {
			t.Errorf("%s: %s has no description", line, name)
		}
	}
}
