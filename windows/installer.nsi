; The installer for one user. downloads.py defines VERSION, FOLDER, OUTPUT, REMOVALS (a file of
; instructions that delete what FOLDER holds), LONGEST_FOLDER, KILOBYTES and perhaps QUICK.

Target amd64-unicode
!ifdef QUICK
  SetCompress off
!else
  ; As in the ZIP, which has the same limit on size. LZMA takes far longer to pack and to unpack.
  SetCompressor zlib
!endif
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define PYTHON "$INSTDIR\rocwise-python"
!define UNINSTALLER "rocwise-uninstall.exe"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\rocwise"

Name "rocwise"
BrandingText "rocwise ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\rocwise"
InstallDirRegKey HKCU "${KEY}" "InstallLocation"

!define MUI_ICON "${FOLDER}/rocwise-python/rocwise.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\rocwise-app.exe"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Finished \
  "rocwise is in the Start menu. It opens in your browser, and needs no network." \
  "rocwise 已添加到“开始”菜单。它在浏览器中打开，无需联网。"
!insertmacro Text TooOld \
  "rocwise needs Windows 10 or later." \
  "rocwise 需要 Windows 10 或更高版本。"
!insertmacro Text TooLong \
  "The folder's path is too long. Choose one of at most ${LONGEST_FOLDER} characters." \
  "文件夹路径过长。请选择不超过 ${LONGEST_FOLDER} 个字符的路径。"
!insertmacro Text ReadOnly \
  "You cannot write in this folder. Choose one of your own." \
  "您没有此文件夹的写入权限。请选择自己的文件夹。"
!insertmacro Text Running \
  "rocwise is running. Press Quit on its page, or close the page and wait a minute. Then retry." \
  "rocwise 正在运行。请点击页面上的“退出”，或关闭页面后等待一分钟，然后重试。"

!macro Refuse text
  MessageBox MB_OK|MB_ICONSTOP "${text}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

; Windows does not let a library that is in use be opened for writing.
!macro WaitUntilClosed folder
  ${DoWhile} ${FileExists} "${folder}\rocwise-python\python3.dll"
    ClearErrors
    FileOpen $0 "${folder}\rocwise-python\python3.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro ChangePath how
  nsExec::Exec '"${PYTHON}\python.exe" -I "${PYTHON}\user_path.py" ${how}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; An earlier version goes first, so that its packages do not mix with the new ones.
!macro RemoveEarlier folder
  ${If} ${FileExists} "${folder}\${UNINSTALLER}"
    ExecWait '"${folder}\${UNINSTALLER}" /S _?=${folder}'
    Delete "${folder}\${UNINSTALLER}"
    RMDir "${folder}"
  ${EndIf}
!macroend

Section
  ${IfNot} ${AtLeastWin10}
    !insertmacro Refuse "$(TooOld)"
  ${EndIf}
  StrLen $0 "$INSTDIR"
  ${If} $0 > ${LONGEST_FOLDER}
    !insertmacro Refuse "$(TooLong)"
  ${EndIf}
  ReadRegStr $1 HKCU "${KEY}" "InstallLocation"
  ${IfThen} $1 == "" ${|} StrCpy $1 "$INSTDIR" ${|}
  !insertmacro WaitUntilClosed "$1"
  !insertmacro WaitUntilClosed "$INSTDIR"
  CreateDirectory "$INSTDIR"
  ClearErrors
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    !insertmacro Refuse "$(ReadOnly)"
  ${EndIf}
  Delete $0
  !insertmacro RemoveEarlier "$1"

  ; The uninstaller comes first, so that it can also remove half an installation.
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${KEY}" "DisplayName" "rocwise"
  WriteRegStr HKCU "${KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${KEY}" "DisplayIcon" "${PYTHON}\rocwise.ico"
  WriteRegStr HKCU "${KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${KEY}" "UninstallString" '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${KEY}" "QuietUninstallString" '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${KEY}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${KEY}" "NoRepair" 1
  File /r "${FOLDER}/*"
  CreateShortcut "$SMPROGRAMS\rocwise.lnk" "$INSTDIR\rocwise-app.exe" "" "${PYTHON}\rocwise.ico"
  !insertmacro ChangePath add
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed "$INSTDIR"
  !insertmacro ChangePath remove
  !include "${REMOVALS}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\rocwise.lnk"
  RMDir /r "$LOCALAPPDATA\rocwise\Cache"
  RMDir "$LOCALAPPDATA\rocwise"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
