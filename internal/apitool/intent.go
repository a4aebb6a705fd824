package apitool

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"awr/internal/base/rank"
	"awr/internal/base/text"
)

// intent is what a query asks for, or a tool does, in terms of HTTP's methods.
type intent int

const (
	unknown intent = iota
	reading
	creating
	updating
	deleting
)

// verbs lists the words for each intent in English, Korean, Japanese and Chinese.
var verbs = [...]string{
	reading:  "get list read show fetch find view retrieve describe check inspect search lookup display 조회 목록 보여 확인 검색 取得 一覧 表示 検索 获取 查询 查看 列出",
	creating: "create add make insert register post 생성 추가 등록 만들 作成 追加 登録 创建 添加 新建",
	updating: "update change edit modify set rename replace close reopen patch put 수정 변경 更新 変更 編集 修改",
	deleting: "delete remove destroy erase drop 삭제 제거 削除 删除 移除",
}

var intents = sync.OnceValue(func() map[string]intent {
	byKey := map[string]intent{}
	for meaning, list := range verbs {
		for verb := range strings.FieldsSeq(list) {
			byKey[rank.Key(verb)] = intent(meaning)
		}
	}
	return byKey
})

func verbIntent(word string) intent {
	if !strings.ContainsFunc(word, text.IsCJK) {
		return intents()[rank.Key(word)]
	}
	for meaning, list := range verbs { // These scripts join a verb to its endings and its object.
		if slices.ContainsFunc(strings.Fields(list), func(verb string) bool { return strings.Contains(word, verb) }) {
			return intent(meaning)
		}
	}
	return unknown
}

// intentOf reads the first verb among some words.
func intentOf(words []string) intent {
	if at := slices.IndexFunc(words, func(word string) bool { return verbIntent(word) != unknown }); at >= 0 {
		return verbIntent(words[at])
	}
	return unknown
}

func (t *Tool) intent() intent {
	switch method := t.Method(); {
	case !t.Writes:
		return reading
	case method == http.MethodDelete:
		return deleting
	case method == http.MethodPut || method == http.MethodPatch:
		return updating
	}
	// A POST may do anything, so its name decides.
	return intentOf(rank.Words(t.Name))
}
