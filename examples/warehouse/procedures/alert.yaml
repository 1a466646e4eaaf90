description: Leaves a note. With a mail server, OdiSendMail would send it.
tasks:
  - name: Write the alert
    tool: |
      OdiOutFile -FILE=alert.txt -CHARSET_ENCODING=UTF-8 -XROW_SEP=0A
      Session #session_id failed at #error_step: #error_message
