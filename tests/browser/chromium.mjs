// chromium.mjs - one tab of headless Chromium, driven over its DevTools pipe.
// Nothing here waits for a time: an input call returns once the page has handled the event.

import { spawn, spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const FLAGS = [
    '--headless',
    '--remote-debugging-pipe',
    '--disable-gpu',
    '--disable-dev-shm-usage',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-sync',
    '--disable-component-update',
    '--disable-extensions',
    '--disable-crash-reporter',
    '--disable-hang-monitor',
    '--hide-scrollbars',
    '--host-resolver-rules=MAP * ~NOTFOUND',
    '--allow-pre-commit-input', // or input that comes before a page's first frame is dropped
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []), // as root it will not start otherwise
];

const MODIFIERS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTONS = { none: 0, left: 1, right: 2, middle: 4 };
// The browser's own actions, such as moving the focus, go by these codes.
const KEY_CODES = {
    Backspace: 8,
    Tab: 9,
    Enter: 13,
    Escape: 27,
    ' ': 32,
    PageUp: 33,
    PageDown: 34,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
    Delete: 46,
};

const modifierBits = names => names.reduce((bits, name) => bits | MODIFIERS[name], 0);

function findBrowser() {
    const names = process.env.CHROMIUM
        ? [process.env.CHROMIUM]
        : ['chromium', 'chromium-browser', 'google-chrome'];
    const found = names.find(name => !spawnSync(name, ['--version']).error);
    if (!found) throw new Error(`none of ${names.join(', ')} runs; install it, or set CHROMIUM`);
    return found;
}

export class Tab {
    #events = new EventEmitter();
    #calls = new Map();
    #serial = 0;
    #child;
    #ended;
    #session;
    #url;
    #scripts;

    // What the page should never do: write to the console, throw, or ask for another file.
    faults = [];

    // Chromium keeps all its files in `directory`.
    async start(directory) {
        this.#child = spawn(findBrowser(), [...FLAGS, `--user-data-dir=${directory}/chromium`], {
            stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
            env: { ...process.env, XDG_CONFIG_HOME: directory, XDG_CACHE_HOME: directory },
        });
        this.#listen();
        const { targetId } = await this.send('Target.createTarget', { url: 'about:blank' });
        const attached = await this.send('Target.attachToTarget', { targetId, flatten: true });
        this.#session = attached.sessionId;
        this.#watch();
        for (const domain of ['Page', 'Runtime', 'Log', 'Network'])
            await this.send(`${domain}.enable`);
        await this.send('Emulation.setFocusEmulationEnabled', { enabled: true });
        await this.emulate();
    }

    // The reader's device. What is not given returns to its default; `scripts` and `touch` are for
    // the next page that is opened.
    async emulate({
        width = 1280,
        height = 1000,
        dark = false,
        print = false,
        scripts = true,
        touch = false,
    } = {}) {
        this.#scripts = scripts;
        await this.send('Emulation.setScriptExecutionDisabled', { value: !scripts });
        await this.send('Emulation.setTouchEmulationEnabled', { enabled: touch });
        await this.send('Emulation.setEmulatedMedia', {
            media: print ? 'print' : '', // 'screen' would hold for printTo as well
            features: [{ name: 'prefers-color-scheme', value: dark ? 'dark' : 'light' }],
        });
        await this.send('Emulation.setDeviceMetricsOverride', {
            width,
            height,
            deviceScaleFactor: 1,
            mobile: false,
        });
        await this.settle();
    }

    // Returns once the page is drawn, and has answered a change of size. A page without scripts
    // calls nothing back.
    async settle() {
        if (!this.#scripts) return;
        await this.run(
            () => new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn))),
        );
    }

    // Chromium leaves when its pipe closes.
    async stop() {
        this.#child?.stdio[3].end();
        await this.#ended;
    }

    #listen() {
        const [, , stderr, commands, replies] = this.#child.stdio;
        let [log, unread] = ['', ''];
        stderr.on('data', text => (log += text));
        commands.on('error', error => (log += error));
        replies.on('error', error => (log += error));
        replies.setEncoding('utf8').on('data', text => {
            const messages = (unread + text).split('\0');
            unread = messages.pop();
            messages.forEach(message => this.#receive(JSON.parse(message)));
        });
        this.#ended = once(this.#child, 'close').then(() => {
            this.#calls.forEach(({ reject }) => reject(new Error(`Chromium has ended: ${log}`)));
            this.#calls = null;
        });
    }

    #receive({ id, result, error, method, params }) {
        if (method) return this.#events.emit(method, params);
        const { resolve, reject } = this.#calls.get(id);
        this.#calls.delete(id);
        return error ? reject(new Error(error.message)) : resolve(result);
    }

    #watch() {
        const note = (event, describe) =>
            this.#events.on(event, params => {
                const fault = describe(params);
                if (fault) this.faults.push(fault);
            });
        note(
            'Runtime.exceptionThrown',
            ({ exceptionDetails: { exception } }) => exception.description,
        );
        note('Runtime.consoleAPICalled', ({ type }) => `console.${type}`);
        note(
            'Log.entryAdded',
            ({ entry }) => ['warning', 'error'].includes(entry.level) && entry.text,
        );
        note(
            'Network.requestWillBeSent',
            ({ request: { url } }) =>
                url !== this.#url && !url.startsWith('data:') && `request for ${url}`,
        );
    }

    send(method, params = {}) {
        if (!this.#calls) throw new Error('Chromium has ended');
        const id = ++this.#serial;
        this.#child.stdio[3].write(
            `${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`,
        );
        return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
    }

    // Runs a function in the page, and gives its result.
    async run(code, ...values) {
        const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
            expression: `(${code})(...${JSON.stringify(values)})`,
            awaitPromise: true,
            returnByValue: true,
        });
        if (exceptionDetails)
            throw new Error(`${exceptionDetails.exception.description}: ${values}`);
        return result.value;
    }

    // Returns when the page is no longer busy, or has failed.
    async open(path) {
        this.#url = pathToFileURL(path).href;
        await this.pointAway();
        await this.send('Page.navigate', { url: this.#url });
        while (!this.faults.length && !(await this.#isReady()))
            await new Promise(resolve => setTimeout(resolve, 20));
    }

    // While one document replaces another, there is none to ask.
    #isReady() {
        const ready = (url, scripts) =>
            location.href === url &&
            document.readyState === 'complete' &&
            !(scripts && document.body.hasAttribute('aria-busy'));
        return this.run(ready, this.#url, this.#scripts).catch(error => {
            if (!this.#calls) throw error;
        });
    }

    // The text of each visible element that matches.
    texts(selector) {
        return this.run(
            query =>
                [...document.querySelectorAll(query)]
                    .filter(node => node.getClientRects().length)
                    .map(node => node.textContent),
            selector,
        );
    }

    property(selector, name) {
        return this.run((query, key) => document.querySelector(query)[key], selector, name);
    }

    // The point at fractions of the element's width and height, once it is scrolled into view.
    async locate(selector, across = 0.5, down = 0.5) {
        await this.run(
            query => document.querySelector(query).scrollIntoView({ block: 'center' }),
            selector,
        );
        await this.settle();
        const { left, top, width, height } = await this.box(selector);
        if (!width) throw new Error(`not visible: ${selector}`);
        return { x: left + width * across, y: top + height * down };
    }

    // Where the element is in the window now.
    box(selector) {
        return this.run(
            query => document.querySelector(query).getBoundingClientRect().toJSON(),
            selector,
        );
    }

    // One event of the mouse at { x, y }: mouseMoved, mousePressed or mouseReleased.
    mouse(type, place, button = 'none', more = {}) {
        const buttons = type === 'mouseReleased' ? 0 : BUTTONS[button];
        const event = { type, ...place, button, buttons, clickCount: 1, ...more };
        return this.send('Input.dispatchMouseEvent', event);
    }

    async point(selector, across, down) {
        const place = await this.locate(selector, across, down);
        await this.mouse('mouseMoved', place);
        return place;
    }

    pointAway() {
        return this.mouse('mouseMoved', { x: 1, y: 1 });
    }

    async click(selector, button = 'left', across = 0.5, down = 0.5) {
        const place = await this.point(selector, across, down);
        await this.mouse('mousePressed', place, button);
        await this.mouse('mouseReleased', place, button);
    }

    async drag(selector, from, to, { button = 'left', down, keys = [] } = {}) {
        const held = { modifiers: modifierBits(keys) };
        await this.mouse('mousePressed', await this.point(selector, from, down), button, held);
        const end = await this.locate(selector, to, down);
        await this.mouse('mouseMoved', end, button, held);
        await this.mouse('mouseReleased', end, button, held);
    }

    // A positive `deltaY` is the way that scrolls down. `keys` are held, as in ['Control'].
    async wheel(selector, { deltaX = 0, deltaY = 0, across, down, keys = [] }) {
        const place = await this.point(selector, across, down);
        const modifiers = modifierBits(keys);
        await this.mouse('mouseWheel', place, 'none', { deltaX, deltaY, modifiers });
        await this.settle();
    }

    // A finger's tap; the device must have `touch`.
    async tap(selector, across, down) {
        const touchPoints = [await this.locate(selector, across, down)];
        await this.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
        await this.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
        await this.settle();
    }

    focus(selector) {
        return this.run(query => document.querySelector(query).focus(), selector);
    }

    // Presses a key where the focus is, as in press('w') or press('Tab', 'Shift').
    async press(key, ...held) {
        const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
        const event = { key, windowsVirtualKeyCode: KEY_CODES[key], modifiers: modifierBits(held) };
        await this.send('Input.dispatchKeyEvent', { type: 'keyDown', ...event, text });
        await this.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
    }

    // Prints on A4 paper.
    async printTo(path) {
        const paper = { paperWidth: 8.27, paperHeight: 11.69, preferCSSPageSize: true };
        writeFileSync(path, (await this.send('Page.printToPDF', paper)).data, 'base64');
    }

    // Replaces what the field holds, and leaves it.
    async type(selector, text) {
        await this.run(query => {
            document.querySelector(query).focus();
            document.activeElement.select();
        }, selector);
        await this.send('Input.insertText', { text: String(text) });
        await this.run(() => document.activeElement.blur());
    }

    // A menu opens outside the page, beyond the reach of its mouse.
    choose(selector, label) {
        return this.run(
            (query, text) => {
                const menu = document.querySelector(query);
                menu.value = [...menu.options].find(option => option.text === text).value;
                menu.dispatchEvent(new Event('change'));
            },
            selector,
            label,
        );
    }
}
