# frozen_string_literal: true

require 'digest'
require 'json'
require 'minitest/autorun'

require_relative '../lib/llm_fingerprint'

class RecordTest < Minitest::Test
  BODY = '{"temperature": 1.0, "model": "asked"}'
  SENT = {
    request_fp: "sha256:#{Digest::SHA256.hexdigest('{"model":"asked","temperature":1}')}",
    template_version: 't@1', requested_model: 'asked', response_model: nil
  }.freeze
  SERVED = { response_model: 'served', usage: { in: 3, out: 9 } }.freeze
  REPLY = '{"model":"served","usage":{"in":3,"out":9}}'
  ANTHROPIC = <<~EVENTS
    event: message_start
    data: {"message":{"model":"first","usage":{"in":3,"out":1}}}

    data: {"content_block":{"type":"fallback","to":{"model":"served"}}}

    data: {"usage":{"in":null,"out":9}}
  EVENTS
  STANDARD = %(\uFEFFdata: {"model":\n: note\ndata: "served","a":"\\ud83e"}\n\ndata:{"usage":{"in":3,"out":9}}\n\n)

  {
    json: [REPLY, SERVED],
    a_hash: [JSON.parse(REPLY), SERVED],
    a_hash_with_symbols: [JSON.parse(REPLY, symbolize_names: true), SERVED],
    a_chat_stream: [%(data: #{REPLY}\r\n\r\ndata: {"model":""}\r\n\r\ndata: [DONE]\r\n\r\n), SERVED],
    a_responses_stream: [%(data:{"response":#{REPLY}}\n\n), SERVED],
    an_anthropic_stream: [ANTHROPIC, SERVED],
    events_by_the_standard_with_lf: [STANDARD, SERVED],
    events_by_the_standard_with_cr: [STANDARD.tr("\n", "\r"), SERVED],
    events_by_the_standard_with_crlf: [STANDARD.gsub("\n", "\r\n"), SERVED],
    no_response: [nil, {}],
    an_error_page: ["<h1>502 \xFF</h1>", {}],
    other_shapes: ['{"model":7,"usage":"x","message":"m","content_block":"b"}', {}]
  }.each do |name, (response, expected)|
    define_method("test_it_reads_#{name}") do
      line = JSON.generate(LlmFingerprint.record(BODY, response, template_version: 't@1'))
      assert_equal SENT.merge(expected), JSON.parse(line, symbolize_names: true)
    end
  end

  def test_a_body_with_no_fingerprint_leaves_a_trace
    {
      'lone-surrogate' => '{"input":"secret \ud83d"}', 'non-finite-number' => '[1e400]',
      'duplicate-name' => '{"a":1,"a":1}', 'invalid-json' => "\"\xFF\"", 'too-deep' => ('[' * 101) + (']' * 101)
    }.each do |code, body|
      record = LlmFingerprint.record(body, REPLY)
      assert_equal [nil, 'served', code], record.fetch_values(:request_fp, :response_model, :refused)
    end
  end
end
