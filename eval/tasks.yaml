# How each kind of item is asked. `forms` lists the default first; `max_tokens` limits what a base model writes.
shots: {base: 5, chat: 0}
chat_max_tokens: 2048
kinds:
  choice: {forms: {base: [cloze, letter], chat: [letter, text]}}
  multichoice: {forms: {base: [cloze, letter], chat: [letter, text]}}
  classification: {forms: {base: [cloze, letter], chat: [text, letter]}}
  declension: {forms: &open {base: [open], chat: [open]}, max_tokens: 48}
  words: {forms: *open, max_tokens: 32}
  span: {forms: *open, max_tokens: 96}
  grammar: {forms: *open, max_tokens: 256}
  speakers: {forms: *open, max_tokens: 192}
  summary: {forms: *open, max_tokens: 384}
