# promtool test rules alerts.test.yml: each is quiet while all is well, and fires afterwards.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'kahvehane_clock_running', values: 1x4 0x20 }
    alert_rule_test:
      - { alertname: ClocksStopped, eval_time: 4m, exp_alerts: [] }
      - alertname: ClocksStopped
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: "Tables cannot be played at, and their clocks stand still."
              runbook: docs/runbook.md#clocksstopped
  - interval: 1m
    input_series:
      - { series: 'up{job="kahvehane",service="dice"}', values: 1x4 0x20 }
      # One of two is gone; the only one is gone; three are scaled down to two.
      - { series: 'up{job="kahvehane",service="lobby",instance="a"}', values: 1x25 }
      - { series: 'up{job="kahvehane",service="lobby",instance="b"}', values: 1x4 stale }
      - { series: 'up{job="kahvehane",service="bots",instance="a"}', values: 1x4 stale }
      - { series: 'up{job="kahvehane",service="okey",instance="a"}', values: 1x25 }
      - { series: 'up{job="kahvehane",service="okey",instance="b"}', values: 1x25 }
      - { series: 'up{job="kahvehane",service="okey",instance="c"}', values: 1x4 stale }
    alert_rule_test:
      - { alertname: ReplicaDown, eval_time: 4m, exp_alerts: [] }
      - alertname: ReplicaDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: kahvehane, service: dice, severity: ticket }
            exp_annotations: &replica-down
              summary: "A replica is gone, or cannot be scraped."
              runbook: docs/runbook.md#replicadown
          - { exp_labels: { service: lobby, severity: ticket }, exp_annotations: *replica-down }
          - { exp_labels: { service: bots, severity: ticket }, exp_annotations: *replica-down }
  - interval: 1m
    input_series:
      - { series: 'kahvehane_move_seconds_bucket{le="0.5"}', values: 0+100x4 400+50x20 }
      - { series: 'kahvehane_move_seconds_bucket{le="1"}', values: 0+100x25 }
      - { series: 'kahvehane_move_seconds_bucket{le="+Inf"}', values: 0+100x25 }
    alert_rule_test:
      - { alertname: SlowMoves, eval_time: 4m, exp_alerts: [] }
      - alertname: SlowMoves
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: "One move in a hundred takes over half a second."
              runbook: docs/runbook.md#slowmoves
  - interval: 1m
    input_series:
      - { series: 'kahvehane_calls_total{result="failed"}', values: 0x9 1x15 }
    alert_rule_test:
      - { alertname: ServerErrors, eval_time: 4m, exp_alerts: [] }
      - alertname: ServerErrors
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: "A service failed to handle a request."
              runbook: docs/runbook.md#servererrors
  - interval: 1m
    input_series:
      - { series: 'kahvehane_consumer_pending{consumer="clock",stream="TABLES_0"}', values: 0x4 20000x20 }
    alert_rule_test:
      - { alertname: ConsumerBehind, eval_time: 4m, exp_alerts: [] }
      - alertname: ConsumerBehind
        eval_time: 15m
        exp_alerts:
          - exp_labels: { consumer: clock, severity: page }
            exp_annotations:
              summary: "A consumer is far behind the log."
              runbook: docs/runbook.md#consumerbehind
  - interval: 1m
    input_series:
      - { series: 'kahvehane_set_aside_total{consumer="lobby"}', values: 0x9 1x15 }
    alert_rule_test:
      - { alertname: CommitSetAside, eval_time: 4m, exp_alerts: [] }
      - alertname: CommitSetAside
        eval_time: 15m
        exp_alerts:
          - exp_labels: { consumer: lobby, severity: ticket }
            exp_annotations:
              summary: "A consumer could not decode a commit."
              runbook: docs/runbook.md#commitsetaside
  - interval: 1m
    input_series:
      - { series: 'kahvehane_retried_total{consumer="notify"}', values: 0 3x7 5+2x20 }
    alert_rule_test:
      - { alertname: CommitRetried, eval_time: 7m, exp_alerts: [] }
      - alertname: CommitRetried
        eval_time: 20m
        exp_alerts:
          - exp_labels: { consumer: notify, severity: page }
            exp_annotations:
              summary: "A consumer keeps failing on a commit."
              runbook: docs/runbook.md#commitretried
  - interval: 1m
    input_series:
      - { series: 'kahvehane_overdue_tables', values: 0x4 3x20 }
    alert_rule_test:
      - { alertname: TablesStuck, eval_time: 4m, exp_alerts: [] }
      - alertname: TablesStuck
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: "Tables have passed their wake-up and not moved."
              runbook: docs/runbook.md#tablesstuck
  - interval: 1m
    input_series:
      - { series: 'kahvehane_unrevealed_tables', values: 0x4 1x20 }
    alert_rule_test:
      - { alertname: SeedsUnrevealed, eval_time: 4m, exp_alerts: [] }
      - alertname: SeedsUnrevealed
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: "Ended tables cannot be verified."
              runbook: docs/runbook.md#seedsunrevealed
  - interval: 1m
    input_series:
      - { series: 'kahvehane_dice_p_value', values: 0.4x4 0.0000001x20 }
    alert_rule_test:
      - { alertname: DiceUneven, eval_time: 4m, exp_alerts: [] }
      - alertname: DiceUneven
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: "The dice are further from even than chance explains."
              runbook: docs/runbook.md#diceuneven
  - interval: 1m
    input_series:
      - { series: 'kahvehane_webhook_failing_seconds', values: 0+60x20 }
    alert_rule_test:
      - { alertname: WebhookFailing, eval_time: 10m, exp_alerts: [] }
      - alertname: WebhookFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: "The webhook's receiver has taken no result for 15 minutes."
              runbook: docs/runbook.md#webhookfailing
  - interval: 1m
    input_series:
      - { series: 'kahvehane_offsite_backup_ok', values: 1x20 0x20 stale }
    alert_rule_test:
      - { alertname: NoOutsideCopy, eval_time: 30m, exp_alerts: [] }
      - alertname: NoOutsideCopy
        eval_time: 40m
        exp_alerts: &no_outside_copy
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: "No copy of the site is sent off its machines, or the copies are late or damaged."
              runbook: docs/runbook.md#nooutsidecopy
      - { alertname: NoOutsideCopy, eval_time: 70m, exp_alerts: *no_outside_copy }
